// The host of the tests.

using System;
using System.Collections.Generic;
using Aicc;

internal sealed class Knight : KnightAi.IHost, KnightAi.IListener
{
    /// <summary>Null when it is only to count its calls, which makes no garbage.</summary>
    public List<string> Lines = new List<string>();
    public int Calls;
    public Action OnReport;

    /// <summary>What it was told since this was last asked.</summary>
    public string Heard()
    {
        string heard = string.Join("; ", Lines);
        Lines.Clear();
        return heard;
    }

    private List<string> Log()
    {
        Calls++;
        return Lines;
    }

    public bool InRange(float range) => range >= 2;
    public float ClipLength(string clip) => clip == "Run" ? 1.5f : 0;
    public KnightAi.Stance BestStance() => KnightAi.Stance.Prone;

    public bool FindEnemy(ref Handle found)
    {
        found = new Handle(1UL << 40);
        return true;
    }

    public Status Chase(Turn turn, ref KnightAi.ChaseMemory memory, float speed)
    {
        Log()?.Add($"{(turn.Starting ? "start" : "resume")} chase {speed} {memory.Steps} {memory.Gait} at {turn.Now}");
        memory.Gait = KnightAi.Stance.Crouch;
        memory.From.Z += speed;
        return --memory.Steps == 0 ? Status.Success : Status.Running;
    }

    public Status Reload(Turn turn, ref int rounds)
    {
        rounds += 6;
        return Status.Success;
    }

    public Status Rest(Turn turn) => Status.Running;
    public void HaltChase(KnightAi.ChaseMemory memory) => Log()?.Add($"halt chase {memory.Steps} {memory.From.Z}");
    public void HaltRest() { }
    public void HaltReload() { }
    public void Play(string clip) => Log()?.Add("play " + clip);

    public void Report(bool flag, int count, float amount, Vec2 flat, Vec3 deep, Handle who, KnightAi.Stance how)
    {
        OnReport?.Invoke();
        Log()?.Add($"report {flag} {count} {amount} {flat.Y} {deep.Z} {who} {how}");
    }

    public void EventRaised(KnightAi.EventKind kind) => Log()?.Add("raised " + kind);
    public void StateEntered(string path) => Log();
    public void StateLeft(string path) => Log();
}
