// The game that tests/games/page attaches to. For each line that it reads, it runs a frame and carries out that order.

using System;
using System.IO;
using System.Threading;
using Aicc;

internal static class Studio
{
    private static readonly Knight Knight = new Knight { Lines = null };
    private static readonly AiccBehaviour Duel = KnightAi.Load(File.ReadAllBytes("duel.aib"));
    private static readonly KnightAi.Agent Gawain = Spawn(), Nameless = Spawn(), Galahad = Spawn();
    private static readonly KnightAi.Crowd Guards = new KnightAi.Crowd(Duel), Others = new KnightAi.Crowd(Duel);

    public static void Main()
    {
        Gawain.SetLabel("Gawain");
        Galahad.SetLabel("Galahad");
        Spawn().Dispose();
        Guards.SetLabel("Guard");
        for (int count = 0; count < 3; count++) Guards.Spawn(Knight);
        Guards[1].SetLabel("Captain");
        Others.Spawn(Knight);
        new Thread(TickGalahad) { IsBackground = true }.Start();

        AiccStudio.Open("Tourney");
        int ticks = 0;
        for (string order; (order = Console.ReadLine()) != null;)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            AiccStudio.Update(ticks / 10.0);
            bool isPaused = AiccStudio.IsPaused;
            if (GC.GetAllocatedBytesForCurrentThread() != before && ticks > 0) throw new Exception("the link made garbage");
            if (!isPaused)
            {
                Gawain.Tick(Knight, ++ticks / 10.0);
                Guards.Tick(ticks / 10.0);
            }
            Obey(order, ticks / 10.0);
            Console.WriteLine($"{ticks} {Gawain.Blackboard.Health} {Guards[1].Blackboard.Health}");
        }
        AiccStudio.Close();
        GC.KeepAlive(Nameless);
    }

    private static KnightAi.Agent Spawn() => new KnightAi.Agent(Duel);

    private static void TickGalahad()
    {
        var squire = new Knight { Lines = null };
        for (int step = 0; ; step = (step + 1) % 1000, Thread.Yield())
        {
            Galahad.Blackboard.Heading = new Vec2(step, 0);
            Galahad.Tick(squire, 0);
            if (Galahad.Blackboard.Heading.X != step) throw new Exception("the link lost another thread's write");
        }
    }

    private static void Obey(string order, double now)
    {
        switch (order)
        {
            case "wound":
                // The library must still find the variables when the collector has moved what it can.
                GC.Collect();
                Gawain.Blackboard.Health = 40;
                break;
            case "reload":
                AiccBehaviour again = KnightAi.Load(File.ReadAllBytes("duel.aib"));
                Gawain.Reload(again, Knight, now);
                Guards.Reload(again, now);
                break;
            case "restore":
                Gawain.Restore(Gawain.Save(now), Actions.Resume, Knight, now);
                Guards.Restore(Guards.Save(now), Actions.Resume, new[] { Knight, Knight, Knight }, now);
                break;
            case "update-in-callback":
                Gawain.Stop(Knight, now);
                Knight.OnReport = () => AiccStudio.Update(now);
                try { Gawain.Tick(Knight, now); }
                catch (AiccException error) when ((error.InnerException as AiccException)?.Result == Result.Busy) { Knight.OnReport = null; }
                if (Knight.OnReport != null) throw new Exception("an update from a callback was not refused");
                break;
        }
    }
}
