// cli/dap/messages.c: the responses and events that the adapter sends.
#include "cli/dap/adapter.h"

enum { MOST_GATHERED_OUTPUT = 16 * 1024, REFUSAL_ID = 1 };

static void send(DogAdapter *adapter, json_t *message, json_t *body) {
    json_object_set_new(message, "seq", json_integer(++adapter->last_sent));
    if (body != NULL) json_object_set_new(message, "body", body);
    dog_channel_send(&adapter->channel, message);
}

static json_t *new_event(const char *event) {
    return json_pack("{ss ss}", "type", "event", "event", event);
}

void dog_adapter_flush(DogAdapter *adapter) {
    if (adapter->output.length == 0) return;
    send(adapter, new_event("output"),
         json_pack("{ss so}", "category", adapter->output_category, "output",
                   dog_json_text(dog_buffer_text(&adapter->output))));
    adapter->output.length = 0;
}

void dog_adapter_write(DogAdapter *adapter, const char *category, DogText text) {
    if (adapter->output.length > 0 && strcmp(category, adapter->output_category) != 0) {
        dog_adapter_flush(adapter);
    }
    adapter->output_category = category;
    dog_buffer_add(&adapter->output, text);
    if (adapter->output.length > MOST_GATHERED_OUTPUT) dog_adapter_flush(adapter);
}

void dog_adapter_tell(DogAdapter *adapter, const char *event, json_t *body) {
    dog_adapter_flush(adapter);
    send(adapter, new_event(event), body);
}

static json_t *new_response(DogAdapter *adapter, bool is_success) {
    dog_adapter_flush(adapter);
    adapter->is_answered = true;
    const char *command = dog_adapter_text(adapter->request, "command");
    return json_pack("{ss sI sb ss}", "type", "response", "request_seq",
                     json_integer_value(json_object_get(adapter->request, "seq")), "success",
                     is_success, "command", command == NULL ? "" : command);
}

void dog_adapter_answer(DogAdapter *adapter, json_t *body) {
    send(adapter, new_response(adapter, true), body);
}

// Braces mean something in a `format`, so the message goes in a variable.
void dog_adapter_refuse(DogAdapter *adapter, const char *message) {
    json_t *response = new_response(adapter, false);
    json_object_set_new(response, "message", dog_json_string(message));
    send(adapter, response,
         json_pack("{s{si ss s{so}}}", "error", "id", REFUSAL_ID, "format", "{reason}", "variables",
                   "reason", dog_json_string(message)));
}

bool dog_adapter_check(DogAdapter *adapter, DogStatus status) {
    if (status == DOG_OK) return true;
    DogFailure failure = dog_failure(adapter->debuggee.script.vm);
    DogBuffer message = dog_buffer_new(dog_allocator_default());
    dog_buffer_format(&message, "%s%s%s", failure.kind, status == DOG_THROWN ? ": " : "",
                      failure.message);
    dog_adapter_refuse(adapter, dog_buffer_string(&message));
    dog_buffer_free(&message);
    return false;
}

const char *dog_adapter_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

uint32_t dog_adapter_count(const json_t *object, const char *key) {
    json_int_t value = json_integer_value(json_object_get(object, key));
    return value < 0 ? 0 : value > INT32_MAX ? INT32_MAX : (uint32_t)value;
}
