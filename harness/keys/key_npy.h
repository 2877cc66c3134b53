#pragma once

#include "key_reader.h"

enum status key_read_npy(struct key_reader *reader);
