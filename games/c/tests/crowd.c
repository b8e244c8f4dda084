/* Crowds: members, columns, events, reloads and saves. */

#define _POSIX_C_SOURCE 200809L

#include "goblin.h"
#include "knight_host.h"

#define HIT knight_event_hit(30, (AiccVec3){7, 8, 9}, 0, KNIGHT_STANCE_PRONE)
#define FIRST_TICK "report 0 3 100 0 0 1099511627776 1; start chase 1.5 4 2; "
#define HURT "halt chase 3 1.5; report 1 30 0 0 9 0 2; cried 1; "

enum { COUNT = 3 };

static AiccBehaviour duel;
static AiccCrowd crowd;
static Knight knights[COUNT];
static AiccHost hosts[COUNT];

static AiccResult tick_all(int number) { return aicc_crowd_tick(crowd, hosts, COUNT, tenth(number)); }

static void begin_to_chase(void) {
    OK(tick_all(0));
    for (int index = 0; index < COUNT; index++) CHECK(heard(&knights[index], FIRST_TICK));
}

#define CROSSES(name, TYPE, type, ...) do { \
        type given[COUNT] = {__VA_ARGS__}, found[COUNT]; \
        OK(aicc_crowd_write_column(crowd, name, AICC_TYPE_##TYPE, given, COUNT)); \
        OK(aicc_crowd_read_column(crowd, name, AICC_TYPE_##TYPE, found, COUNT)); \
        CHECK(memcmp(given, found, sizeof given) == 0); \
    } while (0)

static void columns_of_every_type_cross(void) {
    uint32_t outside[] = {0, 3};
    AiccHandle target;
    CROSSES("alert", BOOL, bool, false, true, false);
    CROSSES("ammo", INT, int32_t, 1, -7, 3);
    CROSSES("health", FLOAT, float, 1, 12.5f, 3);
    CROSSES("heading", VEC2, AiccVec2, {0, 0}, {1, 2}, {9, 9});
    CROSSES("position", VEC3, AiccVec3, {0, 0, 0}, {3, 4, 5}, {9, 9, 9});
    CROSSES("target", HANDLE, AiccHandle, 0, AICC_NONE, 7);
    CROSSES("stance", VARIANT, uint32_t, 2, 0, 1);
    OK(knight_get_target(knights[2].agent, &target));
    CHECK(target == 7);
    REFUSED(aicc_crowd_write_column(crowd, "stance", AICC_TYPE_VARIANT, outside, 2), WRONG_VALUE, "index 1");
    REFUSED(aicc_crowd_write_column(crowd, "health", AICC_TYPE_INT, outside, 2), WRONG_VALUE, "AICC_TYPE_FLOAT");
    REFUSED(aicc_crowd_read_column(crowd, "mana", AICC_TYPE_INT, outside, 2), UNKNOWN, "`mana`");
    REFUSED(aicc_crowd_read_column(crowd, "ammo", AICC_TYPE_INT, NULL, 2), NULL, "`values`");
    OK(tick_all(0));
    CHECK(heard(&knights[1], "report 1 -7 12.5 2 5 1099511627776 0; start chase 1.5 4 2; "));
}

static void a_column_spans_chunks(void) {
    enum { MANY = 2500 };
    static int32_t given[MANY], found[MANY + 1];
    AiccAgent last;
    int32_t ammo;
    for (size_t index = 0; index + 1 < MANY;) OK(aicc_crowd_spawn(crowd, 0, &last, &index));
    for (int index = 0; index < MANY; index++) given[index] = index;
    OK(aicc_crowd_write_column(crowd, "ammo", AICC_TYPE_INT, given, MANY));
    OK(aicc_crowd_read_column(crowd, "ammo", AICC_TYPE_INT, found, MANY + 1));
    OK(knight_get_ammo(last, &ammo));
    CHECK(ammo == MANY - 1 && memcmp(given, found, sizeof given) == 0 && found[MANY] == 0);
}

static void a_member_is_an_agent(void) {
    AiccValue value = {AICC_TYPE_INT, {.integer = 5}};
    AiccAgent alone, member = knights[1].agent;
    Bytes save;
    bool is_hurt;
    begin_to_chase();
    OK(knight_set_heading(member, (AiccVec2){1, 2}));
    OK(aicc_agent_set(member, "combo", tenth(0), &value));
    OK(knight_send(member, HIT));
    OK(tick_all(1));
    CHECK(heard(&knights[1], "halt chase 3 1.5; report 1 30 5 2 9 0 2; cried 1; "));
    OK(aicc_agent_is_in(member, "Combat.Hurt", &is_hurt));
    OK(aicc_agent_stop(knights[0].agent, &hosts[0], tenth(1)));
    CHECK(is_hurt && heard(&knights[0], "resume chase 1.5 3 1; halt chase 2 3; "));
    REFUSED(tick(&knights[1], 2), WRONG_VALUE, "in a crowd");

    OK(aicc_agent_save(member, tenth(0), save.data, sizeof save.data, &save.length));
    OK(aicc_agent_spawn(duel, 0, &alone));
    OK(aicc_agent_restore(alone, save.data, save.length, AICC_ACTIONS_RESUME, &hosts[1], tenth(0), NULL));
    OK(aicc_agent_get(alone, "combo", tenth(0), &value));
    OK(aicc_agent_free(alone));
    CHECK(value.data.integer == 6);
}

static void a_freed_member_leaves_its_index_to_the_next(void) {
    AiccAgent heir, found;
    size_t index, count, bound;
    begin_to_chase();
    OK(aicc_agent_free(knights[1].agent));
    OK(aicc_crowd_size(crowd, &count, &bound));
    OK(aicc_crowd_member(crowd, 1, &found));
    CHECK(count == 2 && bound == 3 && found.id == 0 && heard(&knights[1], ""));
    OK(aicc_crowd_spawn(crowd, 0, &heir, &index));
    OK(aicc_crowd_member(crowd, 1, &found));
    CHECK(index == 1 && found.id == heir.id);
    REFUSED(knight_set_ammo(knights[1].agent, 1), STALE_HANDLE, "freed");
    REFUSED(aicc_crowd_free((AiccCrowd){heir.id}), STALE_HANDLE, "never made");
}

static void those_who_are_left_out_keep_their_events(void) {
    bool is_due[COUNT] = {true};
    AiccStatus statuses[COUNT] = {AICC_STATUS_FAILURE};
    begin_to_chase();
    OK(knight_broadcast(crowd, HIT));
    REFUSED(goblin_broadcast(crowd, (GoblinEvent){0}), WRONG_SCHEMA, "another schema");
    OK(aicc_crowd_tick_where(crowd, hosts, is_due, COUNT, tenth(1)));
    CHECK(heard(&knights[0], HURT) && heard(&knights[1], ""));
    OK(aicc_crowd_phase(crowd, hosts, COUNT, tenth(1), KNIGHT_PHASE_LATE));
    CHECK(heard(&knights[0], "") && heard(&knights[1], "play Dust; ") && heard(&knights[2], "play Dust; "));
    REFUSED(aicc_crowd_tick(crowd, hosts, 2, tenth(2)), FAULT, "index 2 has no host");
    CHECK(heard(&knights[1], HURT) && heard(&knights[2], ""));
    hosts[2] = goblin_host(NULL, NULL);
    REFUSED(tick_all(3), FAULT, "index 2 has no host");
    hosts[2] = knights[2].host;
    OK(tick_all(3));
    OK(aicc_crowd_statuses(crowd, statuses, COUNT));
    CHECK(heard(&knights[2], HURT) && statuses[0] == AICC_STATUS_RUNNING);
}

static void strike_others(Knight *knight) {
    float health;
    size_t index;
    OK(knight_send(knights[1].agent, HIT));
    OK(knight_set_health(knights[1].agent, 7));
    OK(aicc_agent_free(knights[2].agent));
    OK(aicc_agent_stop(knights[2].agent, &hosts[2], tenth(0)));
    OK(knight_set_health(knights[2].agent, 7));
    REFUSED(knight_get_health(knight->agent, &health), BUSY, "read its members");
    REFUSED(aicc_crowd_spawn(crowd, 0, NULL, &index), BUSY, "its own callbacks");
    REFUSED(tick_all(0), BUSY, "its own callbacks");
}

static void changes_from_callbacks_wait_for_the_end_of_the_tick(void) {
    float health;
    knights[0].on_report = strike_others;
    OK(tick_all(0));
    CHECK(heard(&knights[1], FIRST_TICK) && heard(&knights[2], FIRST_TICK "halt chase 3 1.5; "));
    REFUSED(knight_get_health(knights[2].agent, &health), STALE_HANDLE, "freed");
    OK(knight_get_health(knights[1].agent, &health));
    OK(tick_all(1));
    CHECK(health == 7 && heard(&knights[1], HURT));
}

static void free_the_crowd(Knight *knight) { OK(aicc_crowd_free(crowd)); }

static void a_callback_may_free_its_crowd(void) {
    knights[0].on_report = free_the_crowd;
    begin_to_chase();
    REFUSED(tick_all(1), STALE_HANDLE, "crowd");
    REFUSED(knight_set_ammo(knights[0].agent, 1), STALE_HANDLE, "freed");
    crowd.id = 0;
}

static void all_reload_or_none(void) {
    AiccBehaviour edited = load(knight_load, "restless.aib");
    AiccReloaded report;
    begin_to_chase();
    REFUSED(aicc_crowd_reload(crowd, edited, hosts, 2, tenth(0), NULL), FAULT, "index 2 has no host");
    CHECK(heard(&knights[0], ""));
    OK(aicc_crowd_reload(crowd, edited, hosts, COUNT, tenth(0), &report));
    OK(aicc_behaviour_free(edited));
    CHECK(report.states_left == 2 * COUNT && heard(&knights[0], "halt chase 3 1.5; "));
    OK(knight_set_alert(knights[1].agent, true));
    REFUSED(tick_all(1), FAULT, "the member at index 1: in ");
}

static void a_save_keeps_indices_gaps_and_events(void) {
    Bytes save;
    AiccAgent gap, restored;
    begin_to_chase();
    OK(aicc_agent_free(knights[1].agent));
    OK(knight_send(knights[2].agent, HIT));
    OK(aicc_crowd_save(crowd, tenth(0), save.data, sizeof save.data, &save.length));
    OK(tick_all(1));
    knights[0].heard[0] = knights[2].heard[0] = 0;
#define RESTORE(length, count) \
    aicc_crowd_restore(crowd, save.data, length, AICC_ACTIONS_RESUME, hosts, count, tenth(0), NULL)
    REFUSED(RESTORE(save.length, 2), TOO_SMALL, "3 indices");
    REFUSED(RESTORE(save.length - 1, COUNT), BAD_DATA, "truncated");
    OK(knight_set_ammo(knights[0].agent, 1));
    OK(RESTORE(save.length, COUNT));
    REFUSED(knight_set_ammo(knights[0].agent, 1), STALE_HANDLE, "freed");
    OK(aicc_crowd_member(crowd, 1, &gap));
    OK(aicc_crowd_member(crowd, 2, &restored));
    OK(knight_set_ammo(restored, 1));
    OK(tick_all(1));
    CHECK(gap.id == 0 && heard(&knights[0], "resume chase 1.5 3 1; ") && heard(&knights[2], HURT));
}

static void wound_itself(void *knight, AiccText state) { OK(knight_set_health(((Knight *)knight)->agent, 7)); }

static void a_change_during_a_restore_goes_to_the_restored_member(void) {
    AiccBehaviour earlier = load(knight_load, "restless.aib");
    KnightFunctions functions = KNIGHT;
    AiccCrowd other;
    AiccAgent restored;
    Bytes save;
    size_t index;
    float health;
    OK(aicc_crowd_new(earlier, &other));
    OK(aicc_crowd_spawn(other, 0, NULL, &index));
    OK(aicc_crowd_tick(other, hosts, 1, tenth(0)));
    OK(aicc_crowd_save(other, tenth(0), save.data, sizeof save.data, &save.length));
    OK(aicc_crowd_free(other));
    OK(aicc_behaviour_free(earlier));
    functions.state_entered = wound_itself;
    hosts[0] = knight_host(&functions, &knights[0]);
    OK(RESTORE(save.length, COUNT));
    OK(aicc_crowd_member(crowd, 0, &restored));
    OK(knight_get_health(restored, &health));
    CHECK(health == 7);
}

int main(void) {
    void (*const tests[])(void) = {
        columns_of_every_type_cross,
        a_column_spans_chunks,
        a_member_is_an_agent,
        a_freed_member_leaves_its_index_to_the_next,
        those_who_are_left_out_keep_their_events,
        changes_from_callbacks_wait_for_the_end_of_the_tick,
        a_callback_may_free_its_crowd,
        all_reload_or_none,
        a_save_keeps_indices_gaps_and_events,
        a_change_during_a_restore_goes_to_the_restored_member,
    };
    duel = load(knight_load, "duel.aib");
    for (size_t test = 0; test < sizeof tests / sizeof *tests; test++) {
        OK(aicc_crowd_new(duel, &crowd));
        for (int count = 0; count < COUNT; count++) {
            AiccAgent agent;
            size_t index;
            OK(aicc_crowd_spawn(crowd, 0, &agent, &index));
            hosts[index] = knight_host(&KNIGHT, &knights[index]);
            knights[index] = (Knight){.agent = agent, .host = hosts[index]};
        }
        tests[test]();
        OK(aicc_crowd_free(crowd));
    }
    OK(aicc_behaviour_free(duel));
}
