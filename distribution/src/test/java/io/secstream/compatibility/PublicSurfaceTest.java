package io.secstream.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.GeneratedFile;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.secstream.cli.internal.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/**
 * Holds the product to the records in the folder "surface". It leaves the present facts in
 * target/surface, from where scripts/record-surface takes them.
 */
class PublicSurfaceTest {
  private static final Path ROOT = Path.of("..");
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.secstream");

  @Test
  void publicTypesKeepTheirMembers() throws IOException {
    holdTo(
        "java.txt",
        PRODUCT.stream()
            .filter(type -> !type.getPackageName().contains(".internal"))
            .map(JavaClass::reflect)
            .filter(JavaSurface::isPublic)
            .flatMap(type -> JavaSurface.of(type).stream())
            .toList());
  }

  @Test
  void commandsKeepTheirOptions() throws IOException {
    holdTo("commands.txt", CommandSurface.of(new CommandLine(Main.class)));
  }

  @Test
  void messagesKeepTheirFields() throws Exception {
    List<Fact> facts = new ArrayList<>();
    for (JavaClass type : PRODUCT) {
      if (type.isAssignableTo(GeneratedFile.class)) {
        Object file = type.reflect().getMethod("getDescriptor").invoke(null);
        facts.addAll(MessageSurface.of((FileDescriptor) file));
      }
    }
    holdTo("messages.txt", facts);
  }

  @Test
  void goldenFilesKeepTheirBytes() throws Exception {
    List<Fact> facts = new ArrayList<>();
    for (Path file : goldenFiles()) {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
      facts.add(new Fact(ROOT.relativize(file).toString(), HexFormat.of().formatHex(digest)));
    }
    holdTo("golden.txt", facts);
  }

  /** Those of a format's version. The compiler's other golden files pin only its wording. */
  private static List<Path> goldenFiles() throws IOException {
    Matcher module =
        Pattern.compile("<module>(.+)</module>").matcher(Files.readString(ROOT.resolve("pom.xml")));
    List<Path> found = new ArrayList<>();
    while (module.find()) {
      Path folder = ROOT.resolve(module.group(1)).resolve("src/test/resources/golden");
      if (Files.exists(folder)) {
        try (Stream<Path> files = Files.walk(folder)) {
          files
              .filter(Files::isRegularFile)
              .filter(file -> folder.relativize(file).toString().matches("v\\d+/.+"))
              .forEach(found::add);
        }
      }
    }
    return found;
  }

  private static void holdTo(String name, List<Fact> current) throws IOException {
    Files.write(
        Files.createDirectories(Path.of("target", "surface")).resolve(name),
        current.stream().map(Fact::toString).distinct().sorted().toList());

    List<Fact> recorded =
        Files.readAllLines(Path.of("surface", name)).stream().map(Fact::parse).toList();
    assertThat(recorded).isNotEmpty();
    List<String> breaks = Fact.breaks(recorded, current);
    assertThat(breaks)
        .withFailMessage(
            () -> "This would break users; see docs/releases.md.\n" + String.join("\n", breaks))
        .isEmpty();
  }
}
