// Prints javac's uses of sampled definitions, as usage_scores.py describes.
// Usage: java AskJavac.java FOLDER SEED COUNT
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.Elements;
import javax.tools.*;

public class AskJavac extends TreePathScanner<Void, Void> {
  record Place(String path, long line) {
    @Override
    public String toString() {
      return "[%s, %d]".formatted(quoted(path), line);
    }
  }

  record Definition(Element element, Place place) {}

  private final Path folder;
  private final Trees trees;
  private final Elements elements;
  private final List<Definition> definitions = new ArrayList<>();
  private final Map<Element, Set<Place>> uses = new HashMap<>();
  private final Map<String, Set<Place>> answered = new HashMap<>();
  private CompilationUnitTree unit;
  private CharSequence text;

  AskJavac(Path folder, JavacTask task) {
    this.folder = folder;
    this.trees = Trees.instance(task);
    this.elements = task.getElements();
  }

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]).toRealPath();
    JavacTask task = taskFor(folder);
    var units = task.parse();
    task.analyze();
    var oracle = new AskJavac(folder, task);
    for (var unit : units) {
      oracle.read(unit);
    }
    Collections.shuffle(oracle.definitions, new Random(arguments[1].hashCode()));
    var drawn = oracle.definitions.stream().limit(Long.parseLong(arguments[2]));
    System.out.println(drawn.map(oracle::entry).toList());
  }

  /** Compiles all the files as one unnamed module, and carries on past whatever is missing. */
  private static JavacTask taskFor(Path folder) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
    try (Stream<Path> every = Files.walk(folder)) {
      var paths = every.filter(one -> one.toString().endsWith(".java") && !one.endsWith("module-info.java"));
      var sources = files.getJavaFileObjectsFromPaths(paths.sorted().toList());
      return (JavacTask) compiler.getTask(null, files, ignored -> {}, options, null, sources);
    }
  }

  private void read(CompilationUnitTree unit) throws IOException {
    this.unit = unit;
    this.text = unit.getSourceFile().getCharContent(true);
    scan(unit, null);
  }

  @Override
  public Void visitClass(ClassTree node, Void nothing) {
    define(node, node.getModifiers());
    return super.visitClass(node, nothing);
  }

  @Override
  public Void visitMethod(MethodTree node, Void nothing) {
    define(node, node.getReturnType() == null ? node.getModifiers() : node.getReturnType());
    return super.visitMethod(node, nothing);
  }

  @Override
  public Void visitVariable(VariableTree node, Void nothing) {
    if (getCurrentPath().getParentPath().getLeaf() instanceof ClassTree) {
      define(node, node.getModifiers());
    }
    return super.visitVariable(node, nothing);
  }

  /** The enum's name that javac adds to each of its constants has no end, since it is not in the text. */
  @Override
  public Void visitIdentifier(IdentifierTree node, Void nothing) {
    if (end(node) >= 0 || node.getName().contentEquals("super")) {
      use(start(node));
    }
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree node, Void nothing) {
    use(end(node));
    return super.visitMemberSelect(node, nothing);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree node, Void nothing) {
    use(end(node));
    return super.visitMemberReference(node, nothing);
  }

  @Override
  public Void visitNewClass(NewClassTree node, Void nothing) {
    use(start(node.getIdentifier()));
    return super.visitNewClass(node, nothing);
  }

  /** A static import has no element of its own, because it brings in every member of its name. */
  @Override
  public Void visitImport(ImportTree node, Void nothing) {
    if (node.isStatic() && node.getQualifiedIdentifier() instanceof MemberSelectTree name) {
      if (trees.getElement(trees.getPath(unit, name.getExpression())) instanceof TypeElement owner) {
        elements.getAllMembers(owner).stream()
            .filter(member -> member.getSimpleName().equals(name.getIdentifier()))
            .forEach(member -> use(member, end(name)));
      }
    }
    return super.visitImport(node, nothing);
  }

  /** Notes a definition that is written out, whose name is the first of its spelling after `before`. */
  private void define(Tree node, Tree before) {
    Element element = trees.getElement(getCurrentPath());
    if (element == null || nameOf(element).isEmpty() || end(node) < 0) {
      return;
    }
    Matcher name = Pattern.compile("(?<![\\w$])" + Pattern.quote(nameOf(element)) + "(?![\\w$])").matcher(text);
    if (name.find((int) Math.max(start(node), end(before)))) {
      definitions.add(new Definition(element, placeAt(name.start())));
    }
  }

  private void use(long position) {
    use(trees.getElement(getCurrentPath()), position);
  }

  private void use(Element element, long position) {
    if (element != null && position >= 0 && element.asType().getKind() != TypeKind.ERROR) {
      uses.computeIfAbsent(element, key -> new LinkedHashSet<>()).add(placeAt(position));
      answered.computeIfAbsent(nameOf(element), key -> new LinkedHashSet<>()).add(placeAt(position));
    }
  }

  private long start(Tree node) {
    return trees.getSourcePositions().getStartPosition(unit, node);
  }

  private long end(Tree node) {
    return trees.getSourcePositions().getEndPosition(unit, node);
  }

  private Place placeAt(long position) {
    String path = folder.relativize(Path.of(unit.getSourceFile().toUri())).toString();
    return new Place(path.replace('\\', '/'), unit.getLineMap().getLineNumber(position));
  }

  private String entry(Definition definition) {
    String name = nameOf(definition.element);
    return "{\"path\": %s, \"name\": %s, \"line\": %d, \"uses\": %s, \"answered\": %s}"
        .formatted(
            quoted(definition.place.path),
            quoted(name),
            definition.place.line,
            uses.getOrDefault(definition.element, Set.of()),
            answered.getOrDefault(name, Set.of()));
  }

  private static String nameOf(Element element) {
    boolean isConstructor = element.getKind() == ElementKind.CONSTRUCTOR;
    return (isConstructor ? element.getEnclosingElement() : element).getSimpleName().toString();
  }

  private static String quoted(String text) {
    return '"' + text.replace("\"", "\\\"") + '"';
  }
}
