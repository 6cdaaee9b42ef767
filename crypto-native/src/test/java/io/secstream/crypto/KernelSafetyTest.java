package io.secstream.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.Platform;
import io.secstream.crypto.testing.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the checks of src/test/c, whose build.sh explains the two programs. */
class KernelSafetyTest {
  private static final Path LIBRARIES =
      Path.of("target/classes/io/secstream/crypto/native", Platform.RESOURCE_PREFIX)
          .toAbsolutePath();
  private static final Run SUCCESS = new Run(0, "");
  private static final int VALGRIND_OBJECTS = 42;

  /** Lazy binding would change the first trace, and string instructions take a step per byte. */
  private static final Map<String, String> TRACEABLE =
      Map.of(
          "LD_BIND_NOW",
          "1",
          "GLIBC_TUNABLES",
          "glibc.cpu.x86_rep_stosb_threshold=0x100000:glibc.cpu.x86_rep_movsb_threshold=0x100000");

  @TempDir static Path directory;

  @BeforeAll
  static void buildThePrograms() throws Exception {
    try (Stream<Path> libraries = Files.list(LIBRARIES)) {
      build("shipped", libraries.map(Path::toString));
    }
    build("sanitized", Stream.of("sanitized"));
  }

  static Stream<Backend> nativeBackends() {
    return Backend.available().stream().filter(backend -> backend != Backend.BIG_INTEGER);
  }

  static Stream<String> sanitizedBackends() {
    return Stream.concat(
        Stream.of("emulated_ifma", "gmp", "portable", "narrow_portable", "openssl"),
        nativeBackends().filter(Backend.AVX2::equals).map(Backend::id));
  }

  /** Valgrind cannot run AVX-512, so IFMA's source runs on its emulation. */
  static Stream<String> constantTimeBackends() {
    return Stream.concat(
        Stream.of("emulated_ifma", "narrow_portable"),
        nativeBackends()
            .filter(backend -> backend.constantTime() && backend != Backend.IFMA)
            .map(Backend::id));
  }

  @ParameterizedTest
  @MethodSource("nativeBackends")
  void theShippedLibrariesAreRightAndStayInsideTheirBuffers(Backend backend) throws Exception {
    assertThat(Run.of(Map.of(), program("shipped"), "answers", backend.id())).isEqualTo(SUCCESS);
  }

  @ParameterizedTest
  @MethodSource("sanitizedBackends")
  void theSourceIsRightAndCleanUnderAsanAndUbsan(String backend) throws Exception {
    assertThat(Run.of(Map.of(), program("sanitized"), "answers", backend)).isEqualTo(SUCCESS);
  }

  @Test
  void opensslWithoutMemoryGivesNoWrongAnswerAndLeaksNothing() throws Exception {
    assertThat(Run.of(Map.of(), program("sanitized"), "starvation", "openssl")).isEqualTo(SUCCESS);
  }

  @ParameterizedTest
  @MethodSource("constantTimeBackends")
  void noBranchOrAddressDependsOnASecret(String backend) throws Exception {
    assertThat(underValgrind(backend)).isEqualTo(SUCCESS);
  }

  @Test
  void valgrindObjectsToABackendThatIsNotConstantTime() throws Exception {
    Run run = underValgrind(Backend.OPENSSL.id());
    assertThat(run.status()).isEqualTo(VALGRIND_OBJECTS);
    assertThat(run.output()).contains("depends on uninitialised value");
  }

  @Test
  void theInstructionsThatIfmaRunsDoNotDependOnSecrets() throws Exception {
    assumeTrue(
        Platform.isLinux() && Backend.available().contains(Backend.IFMA),
        "processor: needs AVX-512 IFMA, and Linux to single-step it");
    assertThat(Run.of(TRACEABLE, program("shipped"), "steps", "ifma")).isEqualTo(SUCCESS);
  }

  private static Run underValgrind(String backend) throws Exception {
    return Run.of(
        Map.of(),
        "valgrind",
        "--quiet",
        "--error-exitcode=" + VALGRIND_OBJECTS,
        "--exit-on-first-error=yes",
        program("shipped"),
        "secrets",
        backend);
  }

  private static void build(String name, Stream<String> arguments) throws Exception {
    Stream<String> command = Stream.of("sh", "src/test/c/build.sh", program(name));
    assertThat(Run.of(Map.of(), Stream.concat(command, arguments).toArray(String[]::new)))
        .isEqualTo(SUCCESS);
  }

  private static String program(String name) {
    return directory.resolve(name).toString();
  }
}
