// Runs one method as a test runner would, and prints how it ended: RunSnippet CLASS METHOD
static class RunSnippet
{
    const System.Reflection.BindingFlags Any = System.Reflection.BindingFlags.Public
        | System.Reflection.BindingFlags.NonPublic | System.Reflection.BindingFlags.Instance
        | System.Reflection.BindingFlags.Static;
    const string Elsewhere = "on another thread: ", Fallback = "_eager_fallback";

    static readonly System.Collections.Concurrent.ConcurrentQueue<(string Op, Exception Thrown)> EagerErrors = new();
    static bool threw;

    static void Main(string[] args)
    {
        // Left alone, a failed Debug.Assert aborts the process, which would look like a crash of the binding.
        System.Diagnostics.Trace.Listeners.Clear();
        System.Diagnostics.Trace.Listeners.Add(new Throwing());
        AppDomain.CurrentDomain.FirstChanceException += (_, e) => Note(e.Exception);
        AppDomain.CurrentDomain.UnhandledException += (_, e) => Fail((Exception)e.ExceptionObject, Elsewhere);
        TaskScheduler.UnobservedTaskException += (_, e) => Fail(e.Exception.GetBaseException(), Elsewhere);
        try
        {
            Run(Type.GetType(args[0].Replace('.', '+'), true), args[1] == "Main" ? "PastedMain" : args[1]);
            AwaitTasks();
            if (!EagerErrors.IsEmpty) FailIfSwallowed();
        }
        catch (Exception thrown)
        {
            Fail(thrown, "");
        }
    }

    static void Fail(Exception thrown, string where)
    {
        while (thrown is System.Reflection.TargetInvocationException) thrown = thrown.InnerException;
        Console.Error.WriteLine(thrown);
        if (thrown is AssertionFailed { Compared: true } failed)
            Console.Write($"\n[snippet expected] {failed.Expected}\n[snippet actual] {failed.Actual}");
        var kind = thrown is AssertionFailed or TestSkipped ? "" : $"{thrown.GetType().FullName}: ";
        Console.Write($"\n[snippet {(thrown is TestSkipped ? "skipped" : "error")}] {where}{kind}{thrown.Message}");
        Exit(1);
    }

    // Environment.Exit would wait for the finalizer's thread, which is the one that tells of a failed task.
    [System.Runtime.InteropServices.DllImport("libc", EntryPoint = "_exit")]
    static extern void Exit(int status);

    static void Run(Type type, string name)
    {
        var method = type.GetMethods(Any).Where(m => m.Name == name).MinBy(m => m.GetParameters().Length);
        if (!method.IsStatic && (type.IsAbstract || type.GetConstructor(Any & ~System.Reflection.BindingFlags.Static, Type.EmptyTypes) is null))
            Assert.Ignore($"{type.Name} cannot be made without arguments");
        var self = method.IsStatic ? null : Activator.CreateInstance(type, true);
        CallMarked(type, self, typeof(SetUpAttribute));
        var returned = method.Invoke(self, method.GetParameters().Length == 0 ? null : new object[] { new string[0] });
        (returned as Task)?.GetAwaiter().GetResult();
        if (name == "PastedMain" && (returned is Task<int> task ? task.Result : returned) is int status and not 0)
            Environment.Exit(status);
        CallMarked(type, self, typeof(TearDownAttribute));
    }

    static void CallMarked(Type type, object self, Type mark)
    {
        foreach (var method in type.GetMethods(Any).Where(m => m.IsDefined(mark, true))) method.Invoke(self, null);
    }

    // The runtime waits for threads, but not for tasks, and it tells of a failed task only once that is collected.
    static void AwaitTasks()
    {
        var waited = System.Diagnostics.Stopwatch.StartNew();
        for (var quiet = 0; quiet < 2; quiet++)
        {
            ThreadPool.GetMaxThreads(out var all, out _);
            ThreadPool.GetAvailableThreads(out var idle, out _);
            // A timer may be a Task.Delay, or one that never stops.
            var delayed = System.Threading.Timer.ActiveCount > 0 && waited.Elapsed.TotalSeconds < 5;
            if (idle < all || ThreadPool.PendingWorkItemCount > 0 || delayed) quiet = -1;
            Thread.Sleep(5);
        }
        if (!threw || ThreadPool.CompletedWorkItemCount == 0) return;
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    static void Note(Exception thrown)
    {
        threw = true;
        var names = new System.Diagnostics.StackTrace().GetFrames().Select(frame => frame.GetMethod()?.Name ?? "");
        if (names.FirstOrDefault(name => name.EndsWith(Fallback)) is string op)
            EagerErrors.Enqueue((op[..^Fallback.Length].Replace("_", ""), thrown));
    }

    // The binding's generated functions catch an eager op's error, and add that op to the default graph instead.
    static void FailIfSwallowed()
    {
        var nodes = Tensorflow.ops.get_default_graph().get_operations().OfType<Tensorflow.Operation>().ToList();
        foreach (var (op, thrown) in EagerErrors)
            if (nodes.Find(node => node.type.Equals(op, StringComparison.OrdinalIgnoreCase)) is { } node)
                Fail(thrown, $"an eager {node.type} failed, and the binding hid that and returned a graph node: ");
    }

    class Throwing : System.Diagnostics.ConsoleTraceListener
    {
        public override void Fail(string message, string detail) => Assert.Fail(message);
    }
}
