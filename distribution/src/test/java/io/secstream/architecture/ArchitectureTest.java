package io.secstream.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the product to its rules. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.secstream");

  @Test
  void cloudCodeCannotReachAKeySide() {
    Rules.CLOUD_CODE_CANNOT_REACH_A_KEY_SIDE.check(PRODUCT);
  }

  @Test
  void gatewayCannotReachAKeySide() {
    Rules.GATEWAY_CANNOT_REACH_A_KEY_SIDE.check(PRODUCT);
  }

  @Test
  void operatorsKnowNothingOfStorm() {
    Rules.OPERATORS_KNOW_NOTHING_OF_STORM.check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    Rules.PACKAGES_FORM_NO_CYCLE.check(PRODUCT);
  }

  /** A renamed package, or a module missing from the class path, would escape the rules. */
  @ParameterizedTest
  @MethodSource
  void everyPackageThatTheRulesCoverIsSeen(String name) {
    assertThat(PRODUCT.that(Rules.under(List.of(name)))).isNotEmpty();
  }

  static Stream<String> everyPackageThatTheRulesCoverIsSeen() {
    return Stream.of(
            Rules.KEY_SIDES,
            Rules.WORKER_CODE,
            List.of(Rules.SCHEDULER, Rules.STORM_ADAPTER, Rules.TRUSTED_TOPOLOGY),
            List.of("io.secstream.compiler", "io.secstream.testkit", "io.secstream.cli"),
            List.of("io.secstream.benchmarks", "io.secstream.yahoo"))
        .flatMap(List::stream);
  }
}
