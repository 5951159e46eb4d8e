using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Mono.Cecil;
using Mono.Cecil.Cil;

// Lists the faults that can be planted in an assembly, and writes a copy with those of the given numbers, each behind
// a switch: Mutate ASSEMBLY NUMBER...
var wanted = args.Skip(1).Select(int.Parse).ToHashSet();
var count = 0;
var opposites = new Dictionary<OpCode, OpCode>();
foreach (var (one, other) in new[]
{
    (OpCodes.Brtrue, OpCodes.Brfalse), (OpCodes.Beq, OpCodes.Bne_Un), (OpCodes.Blt, OpCodes.Bge),
    (OpCodes.Ble, OpCodes.Bgt), (OpCodes.Blt_Un, OpCodes.Bge_Un), (OpCodes.Ble_Un, OpCodes.Bgt_Un),
    (OpCodes.Add, OpCodes.Sub), (OpCodes.Mul, OpCodes.Div),
})
    (opposites[one], opposites[other]) = (other, one);
string[] operators = { "op_Addition", "op_Subtraction", "op_Multiply", "op_Division" };

Rewriting.Copy(args[0], method =>
{
    var points = method.DebugInformation.GetSequencePointMapping();
    SequencePoint point = null;
    foreach (var place in method.Body.Instructions.ToList())
    {
        point = points.TryGetValue(place, out var next) ? next : point;
        if (point is null || point.IsHidden || Fault(place) is not var (description, instead))
            continue;
        Console.WriteLine($"{count}\t{method.DeclaringType.FullName.Replace('/', '.')}.{method.Name}\t{point.StartLine}\t{description}");
        if (wanted.Contains(count++))
            Plant(method, place, count - 1, instead);
    }
});

(string, Instruction[])? Fault(Instruction place)
{
    // The compiler's own tests, for a cached lambda or `?.`, follow a `dup`.
    if (opposites.TryGetValue(place.OpCode, out var opposite) && place.Previous.OpCode != OpCodes.Dup)
        return place.Operand is Instruction target
            ? ("negated a condition", new[] { Instruction.Create(opposite, target) })
            : ($"{opposite} for {place.OpCode}", new[] { Instruction.Create(opposite) });
    if (place.Operand is float single && single + 1 != single)
        return ($"{single + 1} for {single}", new[] { Instruction.Create(OpCodes.Ldc_R4, single + 1) });
    if (place.Operand is double real && real + 1 != real)
        return ($"{real + 1} for {real}", new[] { Instruction.Create(OpCodes.Ldc_R8, real + 1) });
    if (place.OpCode.FlowControl != FlowControl.Call || place.Operand is not MethodDefinition called)
        return null;
    if (Array.IndexOf(operators, called.Name) is >= 0 and var index)
        return called.DeclaringType.Methods.FirstOrDefault(m => m.FullName == called.FullName.Replace(called.Name, operators[index ^ 1])) is { } other
            ? ($"{other.Name} for {called.Name}", new[] { Instruction.Create(OpCodes.Call, other) })
            : null;
    if (called.ReturnType.Name != "Void" || called.IsConstructor || place.Previous?.OpCode == OpCodes.Constrained)
        return null;
    var taken = called.Parameters.Count + (called.HasThis ? 1 : 0);
    return ($"removed the call to {called.Name}", Enumerable.Range(0, taken).Select(_ => Instruction.Create(OpCodes.Pop)).ToArray());
}

static void Plant(MethodDefinition method, Instruction place, int number, Instruction[] instead)
{
    var isOn = method.Module.ImportReference(typeof(Planted).GetMethod(nameof(Planted.IsOn)));
    var (past, otherwise) = (Instruction.Create(OpCodes.Br, place.Next), Instruction.Create(OpCodes.Nop));
    Instruction[] test =
    {
        Instruction.Create(OpCodes.Ldc_I4, number), Instruction.Create(OpCodes.Call, isOn), Instruction.Create(OpCodes.Brfalse, otherwise),
    };
    Rewriting.Before(method, place, test.Concat(instead).Append(past).Append(otherwise).ToArray());
}

public static class Planted
{
    static readonly string On = File.ReadAllText(Path.ChangeExtension(typeof(Planted).Assembly.Location, "on"));
    static readonly int Number = On == "" ? -1 : int.Parse(On);

    public static bool IsOn(int number) => number == Number;
}
