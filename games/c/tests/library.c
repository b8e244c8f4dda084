/* A library of behaviours, with a folder of mods that changes. */

#define _POSIX_C_SOURCE 200809L

#include <sys/stat.h>
#ifdef _WIN32
#include <direct.h>
#define mkdir(path, mode) _mkdir(path)
#endif

#include "goblin.h"
#include "knight_host.h"

static const char *const FOLDERS[] = {"game_ai", "mods"};

static void note_origin(void *user, const AiccOrigin *origin) {
    note(user, "%.*s of %.*s; ", (int)origin->behaviour.length, origin->behaviour.bytes, (int)origin->schema.length,
         origin->schema.bytes);
}

static void note_problem(void *user, const AiccText *message) { note(user, "%.*s", (int)message->length, message->bytes); }

static void behaviours_are_found_by_name_and_by_save(Knight *knight) {
    AiccLibrary library;
    AiccBehaviour behaviour, of_save;
    AiccAgent agent;
    Bytes save;
    OK(aicc_library_load(FOLDERS, 2, &library));
    OK(aicc_library_behaviours(library, note_origin, knight));
    CHECK(heard(knight, "castle/guard of knight; goblin of goblin; "));
    REFUSED(knight_find(library, "guard", &behaviour), UNKNOWN, "no behaviour `guard`");
    REFUSED(goblin_find(library, "castle/guard", &behaviour), MISMATCH, "guard.aib");
    OK(knight_find(library, "castle/guard", &behaviour));
    OK(aicc_agent_spawn(behaviour, 0, &agent));
    OK(aicc_agent_save(agent, tenth(0), save.data, sizeof save.data, &save.length));
    OK(knight_find_saved(library, save.data, save.length, &of_save));
    OK(aicc_behaviour_check_host(of_save, &knight->host));
    REFUSED(knight_find_saved(library, save.data, save.length - 1, &of_save), BAD_DATA, "truncated");
    OK(aicc_library_free(library));
    REFUSED(aicc_library_refresh(library, NULL), STALE_HANDLE, "library");
    OK(knight_tick(agent, &knight->host, tenth(0), NULL, 0, NULL));
    OK(aicc_agent_free(agent));
    OK(aicc_behaviour_free(behaviour));
    OK(aicc_behaviour_free(of_save));
}

/* Waits until the library has problems, or has none. */
static void await_problems(AiccLibrary library, Knight *knight, bool has_any) {
    for (int tries = 0; tries < 6000; tries++, pause_briefly()) {
        knight->heard[0] = 0;
        OK(aicc_library_refresh(library, NULL));
        OK(aicc_library_problems(library, note_problem, knight));
        if ((knight->heard[0] != 0) == has_any) return;
    }
    CHECK(!"the library changed");
}

static void a_mod_reaches_agents_and_crowds_once_it_is_sound(Knight *knight) {
    AiccLibrary library;
    AiccBehaviour behaviour;
    AiccCrowd crowd;
    AiccReloaded report;
    bool changed, reloaded;
    OK(aicc_library_watch(FOLDERS, 2, 0, &library));
    OK(aicc_library_refresh(library, &changed));
    OK(knight_find(library, "castle/guard", &behaviour));
    OK(aicc_crowd_new(behaviour, &crowd));
    OK(aicc_agent_reload(knight->agent, behaviour, &knight->host, tenth(0), NULL));
    OK(aicc_behaviour_free(behaviour));
    OK(tick(knight, 0));

    publish("restless.aib", "mods/castle/guard.aib", 1);
    await_problems(library, knight, true);
    OK(aicc_agent_reload_latest(knight->agent, &knight->host, tenth(0), &reloaded, NULL));
    CHECK(changed && !reloaded && strstr(knight->heard, "truncated"));

    publish("restless.aib", "mods/castle/guard.aib", 0);
    await_problems(library, knight, false);
    OK(aicc_agent_reload_latest(knight->agent, &knight->host, tenth(0), &reloaded, &report));
    CHECK(reloaded && report.states_left == 2 && heard(knight, "halt chase 3 1.5; "));
    for (int time = 0; time < 2; time++) {
        OK(aicc_crowd_reload_latest(crowd, NULL, 0, tenth(0), &reloaded, NULL));
        CHECK(reloaded == (time == 0));
    }
    OK(aicc_crowd_free(crowd));
    OK(aicc_library_free(library));
}

int main(void) {
    void (*const tests[])(Knight *) = {
        behaviours_are_found_by_name_and_by_save,
        a_mod_reaches_agents_and_crowds_once_it_is_sound,
    };
    const char *folders[] = {"game_ai", "game_ai/castle", "mods", "mods/castle"};
    for (int index = 0; index < 4; index++) mkdir(folders[index], 0777);
    remove("mods/castle/guard.aib");
    publish("duel.aib", "game_ai/castle/guard.aib", 0);
    publish("goblin.aib", "game_ai/goblin.aib", 0);
    run_with_knights(tests, sizeof tests / sizeof *tests);
}
