package io.secstream.cli.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopologyJarTest {
  private static final String APPS = "META-INF/services/io.secstream.api.SecApp";
  private static final String RUNTIME_CLASS = "io/secstream/api/SecApp.class";

  @TempDir Path directory;

  @Test
  void theJarHoldsWhatWorkersNeedWithTheUsersAppAndIsAlwaysTheSame() throws IOException {
    Path app = directory.resolve("app.jar");
    try (var zip = new ZipOutputStream(Files.newOutputStream(app))) {
      for (String name :
          List.of("my/App.class", APPS, RUNTIME_CLASS, "defaults.yaml", "META-INF/MY.SF")) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write("my.App".getBytes(UTF_8));
      }
    }
    List<Path> sources = Stream.concat(ClassPath.ofTopology().stream(), Stream.of(app)).toList();
    TopologyJar.write(sources, directory.resolve("first.jar"));
    TopologyJar.write(sources, directory.resolve("second.jar"));

    assertThat(Files.mismatch(directory.resolve("first.jar"), directory.resolve("second.jar")))
        .isNegative();
    try (var jar = new ZipFile(directory.resolve("first.jar").toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName).toList())
          .contains("my/App.class", "redis/clients/jedis/Jedis.class")
          .noneMatch(
              Pattern.compile(
                      "org/apache/(calcite|storm)/|io/secstream/(cli|compiler|keymanager)/|^defaults.yaml|\\.SF$")
                  .asPredicate());
      assertThat(jar.getInputStream(jar.getEntry(APPS)))
          .asString(UTF_8)
          .contains("SmartMeter", "\nmy.App");
      assertThat(jar.getEntry(RUNTIME_CLASS).getSize()).isGreaterThan("my.App".length());
    }
  }
}
