/* The game that tests/games/page attaches to. For each line that it reads, it runs a frame and carries out that order. */

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>

#include "knight_host.h"

enum { GUARDS = 3 };

static AiccBehaviour duel;
static AiccCrowd guards;
static Knight gawain, galahad, captain;
static AiccHost hosts[GUARDS];
static int ticks;

static void spawn(Knight *knight, const char *label) {
    knight->functions = KNIGHT;
    knight->host = knight_host(&knight->functions, knight);
    OK(aicc_agent_spawn(duel, 0, &knight->agent));
    if (label) OK(aicc_agent_label(knight->agent, label));
}

static void *tick_galahad(void *unused) {
    for (;; nanosleep(&(struct timespec){0, 1000}, NULL)) OK(tick(&galahad, 0));
    return NULL;
}

static void update_in_callback(Knight *knight) {
    REFUSED(aicc_studio_update(tenth(ticks)), BUSY, "its own callbacks");
    knight->on_report = NULL;
}

static void obey(const char *order) {
    AiccTime now = tenth(ticks);
    Bytes save;
    if (strcmp(order, "wound") == 0) {
        OK(knight_set_health(gawain.agent, 40));
    } else if (strcmp(order, "reload") == 0) {
        AiccBehaviour again = load(knight_load, "duel.aib");
        OK(aicc_agent_reload(gawain.agent, again, &gawain.host, now, NULL));
        OK(aicc_crowd_reload(guards, again, hosts, GUARDS, now, NULL));
        OK(aicc_behaviour_free(again));
    } else if (strcmp(order, "restore") == 0) {
        OK(aicc_agent_save(gawain.agent, now, save.data, sizeof save.data, &save.length));
        OK(aicc_agent_restore(gawain.agent, save.data, save.length, AICC_ACTIONS_RESUME, &gawain.host, now, NULL));
        OK(aicc_crowd_save(guards, now, save.data, sizeof save.data, &save.length));
        OK(aicc_crowd_restore(guards, save.data, save.length, AICC_ACTIONS_RESUME, hosts, GUARDS, now, NULL));
        OK(aicc_crowd_member(guards, 1, &captain.agent));
    } else if (strcmp(order, "update-in-callback") == 0) {
        OK(aicc_agent_stop(gawain.agent, &gawain.host, now));
        gawain.on_report = update_in_callback;
        OK(tick(&gawain, ticks));
        CHECK(gawain.on_report == NULL);
    }
}

int main(void) {
    static Knight nameless, departed;
    AiccCrowd others;
    pthread_t thread;
    size_t index;
    duel = load(knight_load, "duel.aib");
    spawn(&gawain, "Gawain");
    spawn(&nameless, NULL);
    spawn(&galahad, "Galahad");
    spawn(&departed, "Departed");
    OK(aicc_agent_free(departed.agent));
    OK(aicc_crowd_new(duel, &guards));
    OK(aicc_crowd_label(guards, "Guard"));
    /* The next member at its index does not inherit its label. */
    OK(aicc_crowd_spawn(guards, 0, &departed.agent, &index));
    OK(aicc_agent_label(departed.agent, "Departed"));
    OK(aicc_agent_free(departed.agent));
    for (int count = 0; count < GUARDS; count++) {
        OK(aicc_crowd_spawn(guards, 0, NULL, &index));
        hosts[index] = knight_host(&KNIGHT, &captain);
    }
    OK(aicc_crowd_member(guards, 1, &captain.agent));
    OK(aicc_agent_label(captain.agent, "Captain"));
    OK(aicc_crowd_new(duel, &others));
    OK(aicc_crowd_spawn(others, 0, NULL, &index));
    CHECK(pthread_create(&thread, NULL, tick_galahad, NULL) == 0);

    REFUSED(aicc_studio_open(NULL), NULL, "`name`");
    OK(aicc_studio_open("Replaced"));
    OK(aicc_studio_open("Tourney"));
    for (char order[32]; scanf("%31s", order) == 1; fflush(stdout)) {
        float healths[2];
        OK(aicc_studio_update(tenth(ticks)));
        if (!aicc_studio_is_paused()) {
            OK(tick(&gawain, ++ticks));
            OK(aicc_crowd_tick(guards, hosts, GUARDS, tenth(ticks)));
        }
        obey(order);
        OK(knight_get_health(gawain.agent, &healths[0]));
        OK(knight_get_health(captain.agent, &healths[1]));
        printf("%d %g %g\n", ticks, healths[0], healths[1]);
    }
    OK(aicc_studio_close());
}
