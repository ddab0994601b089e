import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.tools.*;

/** Prints what javac says each call in a repository leads to. Usage: java Calls.java ROOT < PATHS */
public class Calls extends TreePathScanner<Void, Void> {
  static Path root;
  static Trees trees;

  public static void main(String[] args) throws Exception {
    root = Path.of(args[0]).toRealPath();
    List<Path> paths = new String(System.in.readAllBytes()).lines()
        .filter(path -> !path.endsWith("-info.java")).map(root::resolve).toList();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(paths);
    // Missing libraries are errors, which must not stop the analysis of everything else.
    var options = List.of("-proc:none", "-Xmaxerrs", "1000000", "-XDshould-stop.ifError=FLOW");
    JavacTask task = (JavacTask) compiler.getTask(null, null, diagnostic -> {}, options, null, files);
    trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    for (CompilationUnitTree unit : units) new Calls().scan(unit, null);
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
    if (areTyped(call.getArguments())) report(call.getMethodSelect(), trees.getElement(getCurrentPath()));
    return super.visitMethodInvocation(call, unused);
  }

  @Override
  public Void visitNewClass(NewClassTree creation, Void unused) {
    Tree type = creation.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : creation.getIdentifier();
    if (creation.getClassBody() == null && areTyped(creation.getArguments())) report(type, trees.getElement(getCurrentPath()));
    return super.visitNewClass(creation, unused);
  }

  /** With an argument from a missing library, javac's choice among overloads is arbitrary. */
  boolean areTyped(List<? extends ExpressionTree> arguments) {
    return arguments.stream().map(argument -> trees.getTypeMirror(new TreePath(getCurrentPath(), argument)))
        .noneMatch(type -> type == null || type.getKind() == javax.lang.model.type.TypeKind.ERROR);
  }

  void report(Tree callee, Element target) {
    CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
    long end = trees.getSourcePositions().getEndPosition(unit, callee);
    if (end < 0 || !(target instanceof ExecutableElement)) return;
    String name = callee instanceof MemberSelectTree member ? member.getIdentifier().toString() : callee.toString();
    TreePath declaration = trees.getPath(target);
    String targets = declaration == null ? "" : location(declaration);
    System.out.printf("{\"path\":\"%s\",\"line\":%d,\"name\":\"%s\",\"targets\":[%s],\"isDefined\":%b}%n",
        pathOf(unit), unit.getLineMap().getLineNumber(end), name, targets, declaration != null);
  }

  /** The line of the declaration's name. A constructor that the compiler made stands at its class. */
  static String location(TreePath declaration) {
    CompilationUnitTree unit = declaration.getCompilationUnit();
    SourcePositions positions = trees.getSourcePositions();
    boolean isWritten = positions.getEndPosition(unit, declaration.getLeaf()) >= 0;
    Tree tree = isWritten ? declaration.getLeaf() : declaration.getParentPath().getLeaf();
    ModifiersTree modifiers = tree instanceof MethodTree method ? method.getModifiers() : ((ClassTree) tree).getModifiers();
    long start = Math.max(positions.getStartPosition(unit, tree), positions.getEndPosition(unit, modifiers));
    try {
      Matcher word = Pattern.compile("\\S").matcher(unit.getSourceFile().getCharContent(true));
      word.find((int) start);
      return String.format("[\"%s\",%d]", pathOf(unit), unit.getLineMap().getLineNumber(word.start()));
    } catch (java.io.IOException error) {
      throw new java.io.UncheckedIOException(error);
    }
  }

  static Path pathOf(CompilationUnitTree unit) {
    return root.relativize(Path.of(unit.getSourceFile().toUri()));
  }
}
