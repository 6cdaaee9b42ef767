package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Saves the tutorial's files as it says, compiles them, and runs its tests and commands. */
class TutorialTest {
  private static final Path ROOT = Path.of("..");
  private static final String BLOCK = "\\s+```\\w+\n(.+?)```";

  @TempDir static Path project;
  private static String page;

  @BeforeAll
  static void buildTheProject() throws IOException {
    page = Files.readString(ROOT.resolve("docs/tutorial.md")).replace("\r\n", "\n");
    Matcher saved = Pattern.compile("(?s)Save this as `(.+?)`:" + BLOCK).matcher(page);
    while (saved.find()) {
      Path file = project.resolve(saved.group(1));
      Files.createDirectories(file.getParent());
      Files.writeString(file, saved.group(2));
    }
    Path classes = compile(project.resolve("src/main/java"), project.resolve("target/classes"));
    AppFixtures.pack(classes, project.resolve(find("builds `(.+?)`")));
  }

  @Test
  void itsTestsPass() throws Exception {
    Path tests = compile(project.resolve("src"), project.resolve("target/test-classes"));
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {tests.toUri().toURL()}, own)) {
      Thread.currentThread().setContextClassLoader(loader);
      Class<?> type = loader.loadClass("com.example.HourlyTotalTest");
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      List<Method> methods =
          Arrays.stream(type.getDeclaredMethods())
              .filter(method -> method.isAnnotationPresent(Test.class))
              .toList();

      assertThat(methods).hasSize(2);
      for (Method method : methods) {
        method.setAccessible(true);
        method.invoke(constructor.newInstance());
      }
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }

  @Test
  void explainPrintsWhatItQuotes() {
    assertThat(call("explain").out())
        .containsIgnoringWhitespaces(find("starts with the fields:" + BLOCK));
  }

  @Test
  void runWritesWhatItQuotes() {
    call("run");

    assertThat(project.resolve("results/totals.csv"))
        .hasContent(find("totals.csv` holds:" + BLOCK));
  }

  @Test
  void itsPomNamesTheVersionsThatTheBuildUses() throws IOException {
    Matcher version =
        Pattern.compile("version>([0-9]+\\.[0-9]+\\.[^<]+)<")
            .matcher(Files.readString(project.resolve("pom.xml")));
    String[] versions =
        version.results().map(each -> "<version>" + each.group(1) + "<").toArray(String[]::new);

    assertThat(versions).hasSize(4);
    assertThat(Files.readString(ROOT.resolve("pom.xml"))).contains(versions);
  }

  /** Runs a command as it is printed, but with its paths in the project. */
  private static Call call(String command) {
    String line = find("\nsecstream (" + command + " .+?)\n");
    return Call.of(
            Arrays.stream(line.split(" "))
                .map(
                    word ->
                        Pattern.compile("^target/|^results$|readings\\.csv$")
                            .matcher(word)
                            .replaceAll(
                                path -> Matcher.quoteReplacement(project + "/" + path.group())))
                .toArray())
        .expect(0);
  }

  private static String find(String pattern) {
    Matcher found = Pattern.compile(pattern, Pattern.DOTALL).matcher(page);
    assertThat(found.find()).as("the tutorial has %s", pattern).isTrue();
    return found.group(1);
  }

  private static Path compile(Path sources, Path classes) throws IOException {
    try (Stream<Path> files = Files.walk(sources)) {
      return AppFixtures.compile(files.filter(Files::isRegularFile).toList(), classes);
    }
  }
}
