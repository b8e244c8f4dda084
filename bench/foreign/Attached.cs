// The C# twin of studio/src/main.rs: 1,000 goblins that play one frame for each line of input, and print the nanoseconds
// that it took.

using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Aicc;

internal static class Attached
{
    public static void Main()
    {
        AiccBehaviour behaviour = GoblinAi.Load(File.ReadAllBytes("goblin.aib"));
        Body[] bodies = Enumerable.Range(0, 1000).Select(_ => new Body()).ToArray();
        GoblinAi.Agent[] agents = Array.ConvertAll(bodies, _ => new GoblinAi.Agent(behaviour));
        var random = new Random(0);
        bool hasStudio = AiccStudio.IsAvailable;
        if (hasStudio) AiccStudio.Open("Goblins");

        for (int frame = 0; Console.ReadLine() != null; frame++)
        {
            foreach (Body body in bodies)
            {
                if (frame > 0 && random.Next(10) > 0) continue;
                body.Health = (float)random.NextDouble() * 100;
                body.Distance = (float)random.NextDouble() * 20;
            }
            double now = frame * 0.016;
            long start = Stopwatch.GetTimestamp();
            if (hasStudio) AiccStudio.Update(now);
            for (int index = 0; index < agents.Length; index++)
            {
                agents[index].Blackboard.Health = bodies[index].Health;
                agents[index].Blackboard.Distance = bodies[index].Distance;
                agents[index].Tick(bodies[index], now);
            }
            Console.WriteLine((Stopwatch.GetTimestamp() - start) * 1000000000 / Stopwatch.Frequency);
        }
    }
}
