/* Each part of the library, and each way of using it wrongly. */

#define _POSIX_C_SOURCE 200809L

#include "goblin.h"
#include "knight_host.h"

static void every_type_crosses(Knight *knight) {
    AiccHandle target = 0;
    KnightStance stance;
    int32_t ammo;
    OK(knight_get_target(knight->agent, &target));
    OK(knight_get_stance(knight->agent, &stance));
    CHECK(target == AICC_NONE && stance == KNIGHT_STANCE_CROUCH);
    OK(knight_set_alert(knight->agent, true));
    OK(knight_set_ammo(knight->agent, -7));
    OK(knight_set_health(knight->agent, 12.5f));
    OK(knight_set_heading(knight->agent, (AiccVec2){1, 2}));
    OK(knight_set_position(knight->agent, (AiccVec3){3, 4, 5}));
    OK(knight_set_stance(knight->agent, KNIGHT_STANCE_STAND));
    for (int number = 0; number < 4; number++) OK(tick(knight, number));
    CHECK(heard(knight, "report 1 -7 12.5 2 5 1099511627776 0; start chase 1.5 4 2; resume chase 1.5 3 1; "
                        "resume chase 1.5 2 1; resume chase 1.5 1 1; rest; "));
    OK(knight_get_ammo(knight->agent, &ammo));
    CHECK(ammo == -1);
    OK(aicc_agent_phase(knight->agent, &knight->host, tenth(3), KNIGHT_PHASE_LATE));
    CHECK(heard(knight, "play Dust; "));
}

static void note_state(void *user, const AiccState *state) {
    note(user, "%.*s %g after %.*s; ", (int)state->path.length, state->path.bytes, state->seconds,
         (int)state->came_from.length, state->came_from.bytes);
}

static void events_bring_data_and_states_can_be_read(Knight *knight) {
    KnightEvent events[] = {knight_event_cried(), knight_event_hit(30, (AiccVec3){7, 8, 9}, 0, KNIGHT_STANCE_PRONE)};
    bool is_hurt = false, is_dancing = true;
    OK(tick(knight, 0));
    knight->heard[0] = 0;
    OK(knight_tick(knight->agent, &knight->host, tenth(1), events, 2, NULL));
    CHECK(heard(knight, "halt chase 3 1.5; report 1 30 0 0 9 0 2; cried 1; "));
    OK(aicc_agent_states(knight->agent, tenth(3), note_state, knight));
    CHECK(heard(knight, "Combat 0.3 after Watch; Combat.Hurt 0.2 after Combat.Chase; "));
    OK(aicc_agent_is_in(knight->agent, "Combat.Hurt", &is_hurt));
    OK(aicc_agent_is_in(knight->agent, "Dance", &is_dancing));
    CHECK(is_hurt && !is_dancing);
}

static AiccHandle add_five(void *user, AiccHandle handle) { return handle + 5; }

static void sent_events_wait_in_a_save_whose_handles_are_mapped(Knight *knight) {
    Bytes save;
    OK(tick(knight, 0));
    OK(knight_send(knight->agent, knight_event_hit(30, (AiccVec3){7, 8, 9}, 2, KNIGHT_STANCE_PRONE)));
    REFUSED(goblin_send(knight->agent, (GoblinEvent){0}), WRONG_SCHEMA, "another schema");
    OK(aicc_agent_save(knight->agent, tenth(0), save.data, sizeof save.data, &save.length));
    OK(tick(knight, 1));
    REFUSED(aicc_map_handles(knight->behaviour, save.data, save.length - 1, add_five, NULL), BAD_DATA, "truncated");
    OK(aicc_map_handles(knight->behaviour, save.data, save.length, add_five, NULL));
    OK(aicc_agent_restore(knight->agent, save.data, save.length, AICC_ACTIONS_RESUME, &knight->host, tenth(0), NULL));
    knight->heard[0] = 0;
    OK(tick(knight, 1));
    CHECK(heard(knight, "halt chase 3 1.5; report 1 30 0 0 9 7 2; cried 1; "));
}

static void variables_go_by_name_too(Knight *knight) {
    AiccValue value = {AICC_TYPE_INT, {.integer = 5}}, prone = {AICC_TYPE_TEXT, {.text = {0, "Prone", 5}}};
    OK(aicc_agent_set(knight->agent, "combo", tenth(0), &value));
    OK(aicc_agent_set(knight->agent, "stance", tenth(0), &prone));
    REFUSED(aicc_agent_set(knight->agent, "mana", tenth(0), &value), UNKNOWN, "`mana`");
    REFUSED(aicc_agent_set(knight->agent, "alert", tenth(0), &value), WRONG_VALUE, "`alert`");
    REFUSED(aicc_agent_set(knight->agent, "\xff", tenth(0), &value), WRONG_VALUE, "UTF-8");
    OK(aicc_agent_get(knight->agent, "stance", tenth(0), &value));
    CHECK(value.type == AICC_TYPE_TEXT && value.data.text.id == aicc_text_id("Prone"));
    OK(aicc_agent_get(knight->agent, "combo", tenth(0), &value));
    CHECK(value.type == AICC_TYPE_INT && value.data.integer == 5);
}

static void saves_restore_and_bad_ones_change_nothing(Knight *knight) {
    Bytes save;
    AiccOrigin origin;
    AiccReloaded reloaded;
    OK(tick(knight, 0));
    REFUSED(aicc_agent_save(knight->agent, tenth(0), NULL, 0, &save.length), TOO_SMALL, "the buffer has 0");
    OK(aicc_agent_save(knight->agent, tenth(0), save.data, save.length, &save.length));
    OK(aicc_origin(save.data, save.length, &origin));
    CHECK(origin.behaviour.id == aicc_text_id("duel") && origin.schema.id == aicc_text_id("knight"));
    REFUSED(aicc_origin(save.data, save.length - 1, &origin), BAD_DATA, "truncated");
    OK(aicc_agent_stop(knight->agent, &knight->host, tenth(0)));
    knight->heard[0] = 0;
#define RESTORE(length, actions) \
    aicc_agent_restore(knight->agent, save.data, length, actions, &knight->host, tenth(900), &reloaded)
    OK(RESTORE(save.length, AICC_ACTIONS_RESUME));
    CHECK(reloaded.states_kept == 2 && reloaded.nodes_kept == 1);
    REFUSED(RESTORE(save.length - 1, AICC_ACTIONS_RESTART), BAD_DATA, "truncated");
    REFUSED(RESTORE(save.length, 7), WRONG_VALUE, "AiccActions");
    OK(tick(knight, 901));
    OK(RESTORE(save.length, AICC_ACTIONS_RESTART));
    OK(tick(knight, 901));
    CHECK(heard(knight, "resume chase 1.5 3 1; start chase 1.5 4 2; "));
}

static void bad_blobs_are_refused(Knight *knight) {
    Bytes blob = read_file("duel.aib");
    AiccBehaviour behaviour;
    REFUSED(knight_load(blob.data, blob.length - 1, &behaviour), BAD_DATA, "truncated");
    REFUSED(goblin_load(blob.data, blob.length, &behaviour), MISMATCH, "`find_enemy(found: Out(Handle))`");
    REFUSED(aicc_behaviour_load(blob.data, blob.length, blob.data, blob.length, &behaviour), BAD_DATA, "schema");
    blob.data[100] ^= 1;
    REFUSED(knight_load(blob.data, blob.length, &behaviour), BAD_DATA, "damaged");
}

static void null_is_an_error(Knight *knight) {
    AiccAgent agent = knight->agent, no_agent = {0};
    AiccHost no_dispatch = {KNIGHT_SCHEMA_ID, NULL, NULL, NULL};
    AiccBehaviour behaviour = {0};
    AiccValue value = {AICC_TYPE_INT, {0}};
    AiccWatcher watcher = {0};
    AiccNews news;
    const char *no_path = NULL;
    size_t length;
    bool active;
    REFUSED(knight_load(NULL, 9, &behaviour), NULL, "`blob`");
    REFUSED(knight_load("", 0, NULL), NULL, "`behaviour`");
    REFUSED(aicc_agent_spawn(behaviour, 0, &agent), NULL, "behaviour");
    REFUSED(aicc_agent_spawn(knight->behaviour, 0, NULL), NULL, "`agent`");
    REFUSED(knight_tick(no_agent, &knight->host, tenth(0), NULL, 0, NULL), NULL, "agent");
    REFUSED(knight_tick(agent, NULL, tenth(0), NULL, 0, NULL), NULL, "`host`");
    REFUSED(knight_tick(agent, &no_dispatch, tenth(0), NULL, 0, NULL), NULL, "dispatch");
    REFUSED(knight_tick(agent, &knight->host, tenth(0), NULL, 1, NULL), NULL, "`events`");
    REFUSED(knight_get_health(agent, NULL), NULL, "`value`");
    REFUSED(aicc_agent_set_at(agent, KNIGHT_SCHEMA_ID, 0, NULL), NULL, "`value`");
    REFUSED(aicc_agent_set(agent, NULL, tenth(0), &value), NULL, "`name`");
    REFUSED(aicc_agent_get(agent, "ammo", tenth(0), NULL), NULL, "`value`");
    REFUSED(aicc_agent_is_in(agent, NULL, &active), NULL, "`path`");
    REFUSED(aicc_agent_states(agent, tenth(0), NULL, NULL), NULL, "`visit`");
    REFUSED(aicc_agent_save(agent, tenth(0), NULL, 99999, &length), NULL, "`buffer`");
    REFUSED(aicc_agent_save(agent, tenth(0), NULL, 0, NULL), NULL, "`length`");
    REFUSED(aicc_agent_restore(agent, NULL, 9, 0, &knight->host, tenth(0), NULL), NULL, "`save`");
    REFUSED(aicc_agent_reload(agent, behaviour, &knight->host, tenth(0), NULL), NULL, "behaviour");
    REFUSED(knight_watch(&no_path, 1, 0, &watcher), NULL, "`path`");
    REFUSED(aicc_watcher_news(watcher, &news), NULL, "watcher");
    OK(aicc_agent_free(no_agent));
    CHECK(aicc_text_id(NULL) == 0 && heard(knight, ""));
}

static void a_freed_handle_stays_stale(Knight *knight) {
    AiccAgent freed, in_its_place, mistaken = {knight->behaviour.id}, invented = {12345};
    OK(aicc_agent_spawn(knight->behaviour, 0, &freed));
    OK(aicc_agent_free(freed));
    OK(aicc_agent_spawn(knight->behaviour, 0, &in_its_place));
    REFUSED(knight_set_ammo(freed, 1), STALE_HANDLE, "freed");
    REFUSED(aicc_agent_free(freed), STALE_HANDLE, "freed");
    REFUSED(aicc_agent_free(mistaken), STALE_HANDLE, "never made");
    REFUSED(knight_set_ammo(invented, 1), STALE_HANDLE, "never made");
    OK(aicc_agent_free(in_its_place));
}

static void note_node(void *user, const AiccNode *node) {
    note(user, "%.*s %d %u %u in %.*s; ", (int)node->name.length, node->name.bytes, node->is_action, node->depth, node->line,
         (int)node->state.length, node->state.bytes);
}

static void running_nodes_can_be_listed(Knight *knight) {
    OK(tick(knight, 0));
    knight->heard[0] = 0;
    OK(aicc_agent_running_nodes(knight->agent, note_node, knight));
    CHECK(heard(knight, "Steps 0 0 11 in Combat.Chase; chase 1 1 11 in Combat.Chase; "));
}

static void missing_functions_are_named_before_any_tick(Knight *knight) {
    /* The duel never asks `in_range`, and halts are optional. */
    CHECK(!knight->functions.in_range && !knight->functions.halt_rest);
    OK(aicc_behaviour_check_host(knight->behaviour, &knight->host));
    knight->functions.rest = NULL;
    knight->functions.best_stance = NULL;
    REFUSED(aicc_behaviour_check_host(knight->behaviour, &knight->host), CALLBACK, "may call `best_stance`, `rest`, for");
    CHECK(heard(knight, ""));
}

static AiccStatus no_status(void *user, AiccTurn turn, KnightChaseMemory *memory, float speed) { return (AiccStatus)3; }
static KnightStance no_stance(void *user) { return (KnightStance)3; }

static void a_bad_callback_is_reported_after_the_tick(Knight *knight) {
    KnightEvent hit = knight_event_hit(1, (AiccVec3){0, 0, 0}, 0, KNIGHT_STANCE_STAND);
    KnightStance stance;
    knight->functions.report = NULL;
    REFUSED(tick(knight, 0), CALLBACK, "`report`");
    CHECK(heard(knight, "start chase 1.5 4 2; "));
    knight->functions = KNIGHT;
    knight->functions.chase = no_status;
    REFUSED(tick(knight, 1), CALLBACK, "`chase` gave 3");
    knight->functions.best_stance = no_stance;
    REFUSED(knight_tick(knight->agent, &knight->host, tenth(2), &hit, 1, NULL), CALLBACK, "a variant of Stance");
    OK(knight_get_stance(knight->agent, &stance));
    CHECK(stance == KNIGHT_STANCE_STAND);
}

static void wrong_numbers_and_schemas_are_refused(Knight *knight) {
    KnightEvent hit = knight_event_hit(1, (AiccVec3){0, 0, 0}, 0, (KnightStance)3);
    AiccValue event = {AICC_TYPE_EVENT, {.index = 2}};
    AiccHost other_host = goblin_host(NULL, NULL);
    AiccBehaviour other = load(goblin_load, "goblin.aib");
    REFUSED(knight_set_stance(knight->agent, (KnightStance)3), WRONG_VALUE, "a variant of Stance");
    REFUSED(knight_tick(knight->agent, &knight->host, tenth(0), &hit, 1, NULL), WRONG_VALUE, "`how`");
    REFUSED(aicc_agent_tick(knight->agent, &knight->host, tenth(0), hit.values, 2, NULL), WRONG_VALUE, "`from`");
    REFUSED(aicc_agent_tick(knight->agent, &knight->host, tenth(0), hit.values + 1, 1, NULL), WRONG_VALUE, "should begin");
    REFUSED(aicc_agent_tick(knight->agent, &knight->host, tenth(0), &event, 1, NULL), UNKNOWN, "event number 2");
    REFUSED(aicc_agent_phase(knight->agent, &knight->host, tenth(0), 2), UNKNOWN, "phase number 2");
    REFUSED(aicc_agent_get_at(knight->agent, KNIGHT_SCHEMA_ID, 7, &event), UNKNOWN, "variable number 7");
    REFUSED(goblin_set_health(knight->agent, 1), WRONG_SCHEMA, "accessor");
    REFUSED(aicc_agent_stop(knight->agent, &other_host, tenth(0)), WRONG_SCHEMA, "host");
    REFUSED(aicc_agent_reload(knight->agent, other, &knight->host, tenth(0), NULL), WRONG_SCHEMA, "behaviour");
    OK(aicc_behaviour_free(other));
    CHECK(heard(knight, ""));
}

static AiccResult await_news(AiccWatcher watcher, AiccNews *news) {
    for (int tries = 0; tries < 6000; tries++) {
        AiccResult result = aicc_watcher_news(watcher, news);
        if (news->any) return result;
        pause_briefly();
    }
    return CHECK(!"news came"), AICC_RESULT_IO;
}

static void a_watched_blob_reloads_and_a_fault_is_reported(Knight *knight) {
    const char *paths[] = {"duel.aib", "live.aib"};
    AiccWatcher watcher;
    AiccNews news;
    AiccReloaded reloaded;
    const AiccLoss *losses;
    size_t count;
    remove("live.aib");
    OK(tick(knight, 0));
    OK(knight_watch(paths, 2, 0, &watcher));
    OK(await_news(watcher, &news));
    OK(aicc_behaviour_free(news.behaviour));
    REFUSED(await_news(watcher, &news), IO, "live.aib");
    publish("restless.aib", "live.aib", 1);
    REFUSED(await_news(watcher, &news), BAD_DATA, "truncated");
    publish("restless.aib", "live.aib", 0);
    OK(await_news(watcher, &news));
    OK(aicc_agent_reload(knight->agent, news.behaviour, &knight->host, tenth(0), &reloaded));
    CHECK(news.index == 1 && reloaded.states_left == 2);
    OK(aicc_last_losses(&losses, &count));
    CHECK(count == 4 && losses[0].kind == AICC_LOSS_KIND_VARIABLE && !memcmp(losses[0].name.bytes, "combo", 5));
    CHECK(losses[3].kind == AICC_LOSS_KIND_ACTION && losses[3].name.id == aicc_text_id("chase in Combat.Chase"));
    OK(aicc_behaviour_free(news.behaviour));
    OK(aicc_watcher_free(watcher));

    OK(knight_set_alert(knight->agent, true));
    REFUSED(tick(knight, 1), FAULT, "transitions were still being taken");
    OK(knight_set_alert(knight->agent, false));
    OK(tick(knight, 2));
}

int main(void) {
    void (*const tests[])(Knight *) = {
        every_type_crosses,
        events_bring_data_and_states_can_be_read,
        sent_events_wait_in_a_save_whose_handles_are_mapped,
        variables_go_by_name_too,
        saves_restore_and_bad_ones_change_nothing,
        bad_blobs_are_refused,
        null_is_an_error,
        a_freed_handle_stays_stale,
        running_nodes_can_be_listed,
        missing_functions_are_named_before_any_tick,
        a_bad_callback_is_reported_after_the_tick,
        wrong_numbers_and_schemas_are_refused,
        a_watched_blob_reloads_and_a_fault_is_reported,
    };
    CHECK(aicc_abi() == AICC_ABI && aicc_seconds(0.1).nanoseconds == tenth(1).nanoseconds);
    run_with_knights(tests, sizeof tests / sizeof *tests);
}
