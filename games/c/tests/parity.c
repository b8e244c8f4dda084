/* Plays a script of tests/games/parity from standard input, and prints its trace: `parity goblin` or `parity player`. */

#include "check.h"
#include "goblin.h"
#include "player.h"

static const char *const STATUSES[] = {"Success", "Failure", "Running"};

typedef struct Stage {
    int tick;
    bool is_grounded;
} Stage;

#define NOTE(user, format, ...) printf("%d " format "\n", ((Stage *)(user))->tick, __VA_ARGS__)

#define ACTION(name, status)                                                                \
    static AiccStatus name(void *user, AiccTurn turn) {                                     \
        NOTE(user, "%s " #name " -> %s", turn.starting ? "start" : "resume", STATUSES[status]); \
        return status;                                                                      \
    }                                                                                       \
    static void halt_##name(void *user) { NOTE(user, "halt %s", #name); }

ACTION(flee, AICC_STATUS_RUNNING)
ACTION(attack, AICC_STATUS_SUCCESS)
ACTION(chase, AICC_STATUS_RUNNING)
ACTION(patrol, AICC_STATUS_RUNNING)
ACTION(taunt, AICC_STATUS_RUNNING)

static const GoblinFunctions GOBLIN = {
    .flee = flee,     .halt_flee = halt_flee,     .attack = attack, .halt_attack = halt_attack,
    .chase = chase,   .halt_chase = halt_chase,   .patrol = patrol, .halt_patrol = halt_patrol,
    .taunt = taunt,   .halt_taunt = halt_taunt,
};

static bool grounded(void *user) { return ((Stage *)user)->is_grounded; }
static void play(void *user, AiccText clip) { NOTE(user, "call play(clip: \"%.*s\")", (int)clip.length, clip.bytes); }
static void hitbox(void *user, bool open) { NOTE(user, "call hitbox(open: %s)", open ? "true" : "false"); }
static void walk(void *user, float speed) { NOTE(user, "call walk(speed: %.1f)", speed); }
static void leap(void *user, float speed) { NOTE(user, "call leap(speed: %.1f)", speed); }
static void entered(void *user, AiccText path) { NOTE(user, "enter %.*s", (int)path.length, path.bytes); }
static void left(void *user, AiccText path) { NOTE(user, "exit %.*s", (int)path.length, path.bytes); }

static const PlayerFunctions PLAYER = {
    .grounded = grounded, .play = play, .hitbox = hitbox, .walk = walk, .leap = leap,
    .state_entered = entered, .state_left = left,
};

static bool is(const char *word, const char *other) { return strcmp(word, other) == 0; }

int main(int count, char **arguments) {
    CHECK(count == 2);
    bool is_goblin = is(arguments[1], "goblin");
    Stage stage = {0, false};
    AiccHost host = is_goblin ? goblin_host(&GOBLIN, &stage) : player_host(&PLAYER, &stage);
    AiccBehaviour first = is_goblin ? load(goblin_load, "goblin.aib") : load(player_load, "player.aib");
    AiccBehaviour edited = is_goblin ? load(goblin_load, "goblin_edited.aib") : load(player_load, "player_edited.aib");
    AiccAgent agent;
    OK(aicc_agent_spawn(first, 0, &agent));

    PlayerEvent events[8];
    size_t sent = 0;
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        char command[32], name[32] = "", value[32] = "";
        if (line[0] == '#' || sscanf(line, "%31s %31s %31s", command, name, value) < 1) continue;
        AiccTime now = tenth(stage.tick > 0 ? stage.tick - 1 : 0);
        if (is(command, "tick")) {
            for (int ticks = atoi(name); ticks > 0; ticks--, sent = 0) {
                AiccStatus status;
                now = tenth(stage.tick++);
                OK(is_goblin ? goblin_tick(agent, &host, now, NULL, 0, &status)
                             : player_tick(agent, &host, now, events, sent, &status));
                NOTE(&stage, "result %s", STATUSES[status]);
            }
        } else if (is(command, "set")) {
            AiccValue number = {AICC_TYPE_FLOAT, {.number = strtof(value, NULL)}};
            OK(aicc_agent_set(agent, name, now, &number));
        } else if (is(command, "answer")) {
            stage.is_grounded = is(value, "true");
        } else if (is(command, "send")) {
            CHECK(sent < 8);
            events[sent++] = is(name, "fire") ? player_event_fire() : player_event_jump();
        } else if (is(command, "phase")) {
            OK(aicc_agent_phase(agent, &host, now, PLAYER_PHASE_PHYSICS));
        } else if (is(command, "reload")) {
            OK(aicc_agent_reload(agent, edited, &host, now, NULL));
        } else {
            CHECK(is(command, "stop"));
            OK(aicc_agent_stop(agent, &host, now));
        }
    }
    OK(aicc_agent_free(agent));
    OK(aicc_behaviour_free(first));
    OK(aicc_behaviour_free(edited));
}
