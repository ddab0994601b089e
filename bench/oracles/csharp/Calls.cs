// Prints what Roslyn says each call in a repository leads to. Usage: dotnet Calls.dll ROOT < PATHS
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var root = args[0];
var symbols = Environment.GetEnvironmentVariable("DEFINES")?.Split(';') ?? [];
var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: symbols);
var trees = Console.In.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries)
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(Path.Combine(root, path)), options, path)).ToList();
var implicitUsings = new[] { "System", "System.IO", "System.Linq", "System.Collections.Generic", "System.Threading", "System.Threading.Tasks" };
var prelude = CSharpSyntaxTree.ParseText(string.Concat(implicitUsings.Select(name => $"global using {name};")), options);
var libraries = Directory.GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location)!, "*.dll")
    .Select(path => MetadataReference.CreateFromFile(path));
var compilation = CSharpCompilation.Create("all", trees.Append(prelude), libraries, new(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        var callee = node switch
        {
            InvocationExpressionSyntax call => NameOf(call.Expression),
            ObjectCreationExpressionSyntax creation => NameOf(creation.Type),
            ConstructorInitializerSyntax initializer => initializer.ThisOrBaseKeyword,
            _ => null,
        };
        if (callee is not { } name || model.GetSymbolInfo(node).Symbol is not IMethodSymbol method) continue;
        var isDelegate = method.MethodKind == MethodKind.DelegateInvoke;
        var target = isDelegate && node is InvocationExpressionSyntax invoked ? model.GetSymbolInfo(invoked.Expression).Symbol : method;
        var targets = (target?.OriginalDefinition.Locations ?? []).Where(location => location.IsInSource)
            .Select(location => new object[] { location.SourceTree!.FilePath, LineOf(location) }).ToList();
        var site = new { path = tree.FilePath, line = LineOf(name.GetLocation()), name = name.Text, targets, isDefined = targets.Count > 0 && !isDelegate };
        Console.WriteLine(JsonSerializer.Serialize(site));
    }
}

static int LineOf(Location location) => location.GetLineSpan().StartLinePosition.Line + 1;

static SyntaxToken? NameOf(ExpressionSyntax callee) => callee switch
{
    SimpleNameSyntax name => name.Identifier,
    MemberAccessExpressionSyntax access => access.Name.Identifier,
    MemberBindingExpressionSyntax binding => binding.Name.Identifier,
    QualifiedNameSyntax qualified => qualified.Right.Identifier,
    _ => null,
};
