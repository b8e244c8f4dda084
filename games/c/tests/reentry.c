/* What a callback may do with its own agent, and what another thread may not. */

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>

#include "knight_host.h"

#define HIT knight_event_hit(30, (AiccVec3){7, 8, 9}, 0, KNIGHT_STANCE_PRONE)

static AiccValue integer(int32_t number) { return (AiccValue){AICC_TYPE_INT, {.integer = number}}; }

static int32_t combo_of(Knight *knight) {
    AiccValue value;
    OK(aicc_agent_get(knight->agent, "combo", tenth(0), &value));
    return value.data.integer;
}

static float health_of(Knight *knight) {
    float health;
    OK(knight_get_health(knight->agent, &health));
    return health;
}

static void look(Knight *knight) {
    AiccHandle target;
    bool is_chasing;
    OK(knight_get_target(knight->agent, &target));
    OK(aicc_agent_is_in(knight->agent, "Combat.Chase", &is_chasing));
    CHECK(target == (AiccHandle)1 << 40 && is_chasing && combo_of(knight) == 4);
    note(knight, "looked; ");
}

static void it_reads_what_the_same_tick_has_written(Knight *knight) {
    AiccValue four = integer(4);
    OK(aicc_agent_set(knight->agent, "combo", tenth(0), &four));
    knight->on_report = look;
    OK(tick(knight, 0));
    CHECK(strncmp(knight->heard, "looked; ", 8) == 0);
}

static void take_two_blows(Knight *knight) {
    AiccValue nine = integer(9), prone = {AICC_TYPE_TEXT, {.text = {0, NULL, 5}}};
    char *name = strdup("Prone");
    KnightStance stance;
    for (int blow = 0; blow < 2; blow++) OK(knight_set_health(knight->agent, health_of(knight) - 5));
    OK(aicc_agent_set(knight->agent, "combo", tenth(0), &nine));
    prone.data.text.bytes = name;
    OK(aicc_agent_set(knight->agent, "stance", tenth(0), &prone));
    free(name);
    OK(knight_get_stance(knight->agent, &stance));
    CHECK(combo_of(knight) == 9 && stance == KNIGHT_STANCE_PRONE);
    REFUSED(aicc_agent_set(knight->agent, "mana", tenth(0), &nine), UNKNOWN, "`mana`");
    REFUSED(aicc_agent_tune(knight->agent, "mana", &nine), UNKNOWN, "`mana`");
    REFUSED(knight_set_stance(knight->agent, (KnightStance)3), WRONG_VALUE, "a variant of Stance");
}

static void its_writes_add_up_and_last(Knight *knight) {
    KnightStance stance;
    knight->on_report = take_two_blows;
    OK(tick(knight, 0));
    OK(knight_get_stance(knight->agent, &stance));
    CHECK(health_of(knight) == 90 && combo_of(knight) == 9 && stance == KNIGHT_STANCE_PRONE);
}

static bool find_enemy_and_drop_ammo(void *user, AiccHandle *found) {
    OK(knight_set_ammo(((Knight *)user)->agent, 0));
    OK(knight_send(((Knight *)user)->agent, HIT));
    return *found = 1, true;
}

static void the_behaviour_sees_writes_and_events_on_its_next_tick(Knight *knight) {
    int32_t ammo;
    knight->functions.find_enemy = find_enemy_and_drop_ammo;
    OK(tick(knight, 0));
    OK(knight_get_ammo(knight->agent, &ammo));
    CHECK(ammo == 0 && heard(knight, "report 0 3 100 0 0 1 1; start chase 1.5 4 2; "));
    OK(tick(knight, 1));
    CHECK(heard(knight, "halt chase 3 1.5; report 1 30 0 0 9 0 2; cried 1; "));
}

static void die(Knight *knight) {
    AiccHost host = knight->host;
    OK(aicc_agent_stop(knight->agent, &host, tenth(0)));
    OK(aicc_agent_free(knight->agent));
    CHECK(health_of(knight) == 100);
}

static void stop_again(void *user, AiccText path) {
    OK(aicc_agent_stop(((Knight *)user)->agent, &((Knight *)user)->host, tenth(0)));
}

static void it_stops_and_is_freed_when_the_tick_ends(Knight *knight) {
    knight->on_report = die;
    knight->functions.state_left = stop_again;
    OK(tick(knight, 0));
    CHECK(heard(knight, "report 0 3 100 0 0 1099511627776 1; start chase 1.5 4 2; halt chase 3 1.5; "));
    REFUSED(tick(knight, 1), STALE_HANDLE, "freed");
    knight->agent.id = 0;
}

static void write_while_halted(void *user, const KnightChaseMemory *memory) {
    Knight *knight = user;
    AiccValue value;
    OK(knight_set_health(knight->agent, health_of(knight) + 1));
    REFUSED(aicc_agent_get(knight->agent, "combo", tenth(0), &value), BUSY, "during a reload");
}

static void a_write_during_a_reload_reaches_the_moved_agent(Knight *knight) {
    AiccBehaviour edited = load(knight_load, "restless.aib");
    OK(tick(knight, 0));
    knight->functions.halt_chase = write_while_halted;
    OK(aicc_agent_reload(knight->agent, edited, &knight->host, tenth(0), NULL));
    OK(aicc_behaviour_free(edited));
    CHECK(health_of(knight) == 101);
}

static void *intrude(void *user) {
    Knight *knight = user;
    float health;
    REFUSED(knight_get_health(knight->agent, &health), BUSY, "another thread");
    REFUSED(knight_set_health(knight->agent, 1), BUSY, "another thread");
    REFUSED(aicc_agent_free(knight->agent), BUSY, "another thread");
    REFUSED(tick(knight, 0), BUSY, "another thread");
    return NULL;
}

static void meddle(Knight *knight) {
    Knight other = {.functions = KNIGHT};
    pthread_t thread;
    size_t length;
    REFUSED(tick(knight, 0), BUSY, "its own callbacks");
    REFUSED(aicc_agent_reload(knight->agent, knight->behaviour, &knight->host, tenth(0), NULL), BUSY, "its own callbacks");
    REFUSED(aicc_agent_save(knight->agent, tenth(0), NULL, 0, &length), BUSY, "its own callbacks");
    CHECK(pthread_create(&thread, NULL, intrude, knight) == 0 && pthread_join(thread, NULL) == 0);
    other.host = knight_host(&other.functions, &other);
    OK(aicc_agent_spawn(knight->behaviour, 0, &other.agent));
    OK(tick(&other, 0));
    OK(aicc_agent_free(other.agent));
    note(knight, "meddled; ");
}

static void ticking_itself_and_other_threads_are_refused(Knight *knight) {
    knight->on_report = meddle;
    OK(tick(knight, 0));
    CHECK(heard(knight, "meddled; report 0 3 100 0 0 1099511627776 1; start chase 1.5 4 2; "));
}

int main(void) {
    void (*const tests[])(Knight *) = {
        it_reads_what_the_same_tick_has_written,
        its_writes_add_up_and_last,
        the_behaviour_sees_writes_and_events_on_its_next_tick,
        it_stops_and_is_freed_when_the_tick_ends,
        a_write_during_a_reload_reaches_the_moved_agent,
        ticking_itself_and_other_threads_are_refused,
    };
    run_with_knights(tests, sizeof tests / sizeof *tests);
}
