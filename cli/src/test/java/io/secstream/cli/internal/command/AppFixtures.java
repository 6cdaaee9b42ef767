package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** The apps in the resource folder {@code apps}, as a user would have them. */
final class AppFixtures {
  private AppFixtures() {}

  static Path estate(Path directory) throws IOException {
    return copy("estate.yaml", directory.resolve("estate.yaml"));
  }

  /** Builds the jar, and returns what names one of its apps when the app's name is added. */
  static String jar(Path directory) throws IOException {
    Path classes = compile(copy("Apps.java.txt", directory.resolve("Apps.java")));
    Path jar = directory.resolve("my apps.jar");
    Files.delete(classes.resolve("com/example/Apps$LeftOut.class"));
    pack(classes, jar);
    return jar + ":com.example.Apps$";
  }

  /** Returns the folder of the classes, which is beside the source. */
  static Path compile(Path source) {
    return compile(List.of(source), source.resolveSibling("classes"));
  }

  static Path compile(List<Path> sources, Path classes) {
    Stream<Object> options =
        Stream.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes);
    run("javac", Stream.concat(options, sources.stream()).toArray());
    return classes;
  }

  static void pack(Path classes, Path jar) {
    run("jar", "--create", "--file", jar, "-C", classes, ".");
  }

  /** Three readings for smart-meter, or for the jar's apps. */
  static Path readings(Path directory) throws IOException {
    return Files.writeString(
        directory.resolve("three.csv"),
        """
        meter,ts,kw
        a,2024-05-01T10:00:00Z,1.5
        b,2024-05-01T11:00:00Z,0.25
        a,2024-05-01T12:00:00Z,2
        """);
  }

  private static Path copy(String resource, Path target) throws IOException {
    try (InputStream content = AppFixtures.class.getResourceAsStream("/apps/" + resource)) {
      return Files.write(target, content.readAllBytes());
    }
  }

  private static void run(String tool, Object... arguments) {
    assertThat(
            ToolProvider.findFirst(tool)
                .orElseThrow()
                .run(System.out, System.err, Call.words(arguments)))
        .isZero();
  }
}
