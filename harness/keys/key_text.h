#pragma once

#include "key_reader.h"

enum status key_read_text(struct key_reader *reader);
