/* Records a lone agent and a member, whose callbacks change them, to lone.air and member.air. */

#define _POSIX_C_SOURCE 200809L

#include "knight_host.h"

static AiccCrowd crowd;
static int reports;

static void meddle(Knight *knight) {
    size_t length;
    int32_t ammo;
    bool is_hurt;
    OK(knight_set_ammo(knight->agent, 10 * ++reports));
    if (reports == 1) OK(knight_send(knight->agent, knight_event_hit(30, (AiccVec3){7, 8, 9}, 0, KNIGHT_STANCE_PRONE)));
    if (reports == 3) OK(aicc_agent_stop_recording(knight->agent));
    REFUSED(aicc_agent_recording(knight->agent, NULL, 0, &length), BUSY, "its own callbacks");
    if (crowd.id) return;
    OK(knight_get_ammo(knight->agent, &ammo));
    OK(aicc_agent_is_in(knight->agent, "Combat.Hurt", &is_hurt));
    CHECK(ammo == 10 * reports && is_hurt == (reports == 2));
}

static void play_frames(Knight *knight) {
    reports = 0;
    knight->on_report = meddle;
    for (int frame = 0; frame < 10; frame++) {
        const AiccHost *host = &knight->host;
        OK(crowd.id ? aicc_crowd_tick(crowd, host, 1, tenth(frame)) : tick(knight, frame));
        if (frame > 0) continue;
        OK(crowd.id ? aicc_crowd_phase(crowd, host, 1, tenth(0), KNIGHT_PHASE_LATE)
                    : aicc_agent_phase(knight->agent, host, tenth(0), KNIGHT_PHASE_LATE));
    }
}

static char unrecorded[sizeof((Knight *)0)->heard];

static void record_to(Knight *knight, const char *path) {
    Bytes recording;
    OK(aicc_agent_start_recording(knight->agent, 1 << 16));
    play_frames(knight);
    CHECK(heard(knight, unrecorded));
    REFUSED(aicc_agent_recording(knight->agent, NULL, 0, &recording.length), TOO_SMALL, "bytes");
    OK(aicc_agent_recording(knight->agent, recording.data, sizeof recording.data, &recording.length));
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(recording.data, recording.length, 1, file) == 1 && fclose(file) == 0);
}

static void an_agent_has_no_recording_until_one_is_started(Knight *knight) {
    size_t length;
    REFUSED(aicc_agent_start_recording(knight->agent, 600), TOO_SMALL, "1024 bytes");
    play_frames(knight);
    REFUSED(aicc_agent_recording(knight->agent, NULL, 0, &length), UNKNOWN, "no recording");
    strcpy(unrecorded, knight->heard);
}

static void a_recorded_agent_does_the_same(Knight *knight) { record_to(knight, "lone.air"); }

static void so_does_a_member_and_its_successor_has_no_recording(Knight *knight) {
    size_t index, length;
    OK(aicc_agent_free(knight->agent));
    OK(aicc_crowd_new(knight->behaviour, &crowd));
    OK(aicc_crowd_spawn(crowd, 0, &knight->agent, &index));
    record_to(knight, "member.air");
    OK(aicc_agent_free(knight->agent));
    OK(aicc_crowd_spawn(crowd, 0, &knight->agent, &index));
    REFUSED(aicc_agent_recording(knight->agent, NULL, 0, &length), UNKNOWN, "no recording");
    OK(aicc_crowd_free(crowd));
    knight->agent.id = 0;
}

int main(void) {
    void (*const tests[])(Knight *) = {
        an_agent_has_no_recording_until_one_is_started,
        a_recorded_agent_does_the_same,
        so_does_a_member_and_its_successor_has_no_recording,
    };
    run_with_knights(tests, sizeof tests / sizeof *tests);
}
