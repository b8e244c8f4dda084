// As much of Unity's API as the package and the manual's examples use. It is not Unity.

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; } = "Grub";
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public class Transform : Object
    {
        public Vector3 position { get; set; }
    }

    public class MonoBehaviour : Object
    {
        public Transform transform { get; } = new Transform();
    }

    public sealed class SerializeField : Attribute { }

    public sealed class HideInInspector : Attribute { }

    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static float Distance(Vector3 a, Vector3 b) =>
            MathF.Sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));

        public static Vector3 MoveTowards(Vector3 a, Vector3 b, float step)
        {
            float part = Math.Min(1, step / Distance(a, b));
            return new Vector3(a.x + (b.x - a.x) * part, a.y + (b.y - a.y) * part, a.z + (b.z - a.z) * part);
        }
    }

    public static class Time
    {
        public static double timeAsDouble;
        public static float deltaTime, timeScale = 1;
    }

    public static class Application
    {
        public static string productName => "Caves";
        public static bool runInBackground;
    }

    public static class Random
    {
        public static int Range(int least, int above) => least;
    }

    public static class Debug
    {
        public static readonly List<object> Logged = new List<object>();

        public static void Log(object message) => Logged.Add(message);
    }
}

namespace UnityEditor.AssetImporters
{
    public sealed class ScriptedImporterAttribute : Attribute
    {
        public ScriptedImporterAttribute(int version, string extension) { }
    }

    public abstract class ScriptedImporter
    {
        public abstract void OnImportAsset(AssetImportContext context);
    }

    public class AssetImportContext
    {
        public string assetPath { get; set; }
        public UnityEngine.Object mainObject { get; private set; }

        public void AddObjectToAsset(string identifier, UnityEngine.Object added) { }
        public void SetMainObject(UnityEngine.Object main) => mainObject = main;
    }
}
