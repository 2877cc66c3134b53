#include "key_types.h"

bool key_type_is_binned(const struct key_request *request, enum key_type type)
{
    return key_kind(type) == KIND_FLOAT || (key_request_has_bins(request) && !request->only_floats_in_bins);
}

uint32_t key_types_longest_side(const struct key_request *request)
{
    uint32_t dimensions = key_request_dimensions(request), shape[DIMENSIONS_MAX] = {0};
    if (request->counters)
        key_array_even_shape(request->counters, dimensions, shape);
    return shape[dimensions - 1];
}

/* The type in which a GPU would count the file's own bytes. More strategies take u8, u16 and i64 than i8, i16 and u64,
 * so keys are read as the former wherever that leaves every hit a hit and every miss a miss. */
static enum key_type own_type(const struct key_request *request, struct encoding source)
{
    if (source.kind == ENCODED_AS_TEXT)
        return key_request_has_bins(request) ? KEY_I64 : KEY_U32;
    if (!request->nonzero && key_type_is_binned(request, source.type))
        return source.type;
    switch (source.type) {
    case KEY_U8:
    case KEY_U16:
    case KEY_U32:
    case KEY_I32:
    case KEY_I64:
        break;
    case KEY_I8:
        return key_types_longest_side(request) <= INT8_MAX + 1 ? KEY_U8 : KEY_I8;
    case KEY_I16:
        return key_types_longest_side(request) <= INT16_MAX + 1 ? KEY_U16 : KEY_I16;
    case KEY_U64:
    case KEY_F64:
        return KEY_I64;
    case KEY_F32:
        return KEY_U32;
    case KEY_F16:
    case KEY_BF16:
        return KEY_U16;
    }
    return source.type;
}

unsigned key_types_wanted(const struct key_request *request, struct encoding source)
{
    enum key_type own = own_type(request, source);
    return request->types ? request->types
                          : 1u << (request->own_type || key_type_is_binned(request, own) ? own : KEY_U32);
}

struct label key_types_note(const struct value_store *store)
{
    const struct key_request *request = store->request;
    struct encoding source = store->source;
    enum key_type type = store->array->type, own = own_type(request, source);
    struct label held = encoding_name(source), none = {""};
    const char *name = element_name(type);
    if (source.kind == ENCODED_AS_TEXT)
        return !request->types && (request->own_type || key_type_is_binned(request, type))
                   ? text_f("Text has no type, so the keys are taken as %s; --key-type names the one that you hold.",
                            name)
                   : none;
    if (store->array->next)
        return text_f("The file's %s keys are converted to each type beforehand, which is not timed.", held.text);
    if (request->nonzero)
        return text_f("Each %s element becomes a %s key or a miss beforehand, which is not timed.", held.text, name);
    if (type != own && (type != source.type || source.big_endian))
        return text_f("The file's %s keys are converted to %s beforehand, which is not timed; --key-type %s is "
                      "their own.",
                      held.text, name, element_name(own));
    if (source.big_endian)
        return text_f("The GPU code has no %s, so the keys are converted to %s beforehand, which is not timed.",
                      held.text, name);
    if (type != source.type || source.kind == ENCODED_AS_BOOL)
        return text_f("The file's %s keys are read as %s, which needs no conversion.", held.text, name);
    return none;
}
