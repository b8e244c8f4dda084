/* Runs as many ticks as its argument says. Valgrind must count the same allocations for few as for many. */

#include "check.h"
#include "player.h"

static bool grounded(void *user) { return true; }
static void play(void *user, AiccText clip) { ++*(int *)user; }
static void hitbox(void *user, bool open) {}
static void move(void *user, float speed) {}

int main(int count, char **arguments) {
    CHECK(count == 2);
    int ticks = atoi(arguments[1]), clips = 0;
    PlayerFunctions functions = {.grounded = grounded, .play = play, .hitbox = hitbox, .walk = move, .leap = move};
    PlayerEvent events[] = {player_event_jump(), player_event_fire()};
    AiccHost host = player_host(&functions, &clips);
    AiccBehaviour behaviour = load(player_load, "player.aib");
    AiccAgent agent;
    OK(aicc_agent_spawn(behaviour, 0, &agent));
    for (int tick = 0; tick < ticks; tick++) {
        OK(player_set_move_x(agent, (float)(tick / 5 % 2)));
        OK(player_tick(agent, &host, tenth(tick), events + tick % 2, tick % 11 == 0, NULL));
        OK(aicc_agent_phase(agent, &host, tenth(tick), PLAYER_PHASE_PHYSICS));
    }
    CHECK(clips >= ticks / 10);
    OK(aicc_agent_free(agent));
    OK(aicc_behaviour_free(behaviour));
}
