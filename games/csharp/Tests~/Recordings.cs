// Records a lone agent and a member, whose callbacks change them, to lone.air and member.air.

using System;
using System.IO;
using Aicc;

internal sealed partial class Api
{
    private static void TestRecordings()
    {
        var lone = new Api();
        Refused(() => lone.agent.GetRecording(), Result.Unknown, "no recording");
        Refused(() => lone.agent.StartRecording(-1), Result.TooSmall, "1024 bytes");
        lone.RecordTo("lone.air", lone.agent,
            now => lone.agent.Tick(lone.knight, now), () => lone.agent.RunPhase(lone.knight, 0, KnightAi.Phase.Late));

        var member = new Api();
        var crowd = new KnightAi.Crowd(KnightAi.Load(File.ReadAllBytes("duel.aib")));
        member.RecordTo("member.air", crowd.Spawn(member.knight), crowd.Tick, () => crowd.RunPhase(0, KnightAi.Phase.Late));
    }

    private void RecordTo(string path, KnightAi.Agent recorded, Action<double> tick, Action runPhase)
    {
        int reports = 0;
        knight.OnReport = () =>
        {
            recorded.Blackboard.Ammo = 10 * ++reports;
            if (reports == 1) recorded.Send(KnightAi.Event.Hit(30, new Vec3(7, 8, 9), new Handle(0), KnightAi.Stance.Prone));
            if (reports == 3) recorded.StopRecording();
        };
        recorded.StartRecording();
        tick(0);
        runPhase();
        for (int frame = 1; frame < 10; frame++) tick(frame / 10.0);
        File.WriteAllBytes(path, recorded.GetRecording());
    }
}
