package io.secstream.architecture;

import static io.secstream.architecture.Rules.CLOUD_CODE_CANNOT_REACH_A_KEY_SIDE;
import static io.secstream.architecture.Rules.OPERATORS_KNOW_NOTHING_OF_STORM;
import static io.secstream.architecture.Rules.PACKAGES_FORM_NO_CYCLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Shows that each rule can fail, on classes that are compiled here under the real package names.
 */
class RulesTest {
  private static final String OPERATOR = "io.secstream.runtime.internal.cloud.Sum";
  private static final String KEY = "io.secstream.crypto.key.Secret";
  private static final String STORM = "org.apache.storm.tuple.Row";

  @TempDir Path directory;

  @ParameterizedTest
  @FieldSource("io.secstream.architecture.Rules#KEY_SIDES")
  void cloudCodeThatUsesAKeySideIsCaught(String keySide) throws IOException {
    assertBroken(CLOUD_CODE_CANNOT_REACH_A_KEY_SIDE, OPERATOR, keySide + ".Secret");
  }

  @Test
  void gatewayThatReachesAKeySideIsCaught() throws IOException {
    assertBroken(Rules.GATEWAY_CANNOT_REACH_A_KEY_SIDE, Rules.GATEWAY + ".Relay", OPERATOR, KEY);
  }

  @Test
  void keySideReachedThroughAnotherModuleIsCaught() throws IOException {
    assertBroken(CLOUD_CODE_CANNOT_REACH_A_KEY_SIDE, OPERATOR, "io.secstream.cli.Between", KEY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "runtime.internal.storm.cloud",
        "runtime.internal.unforeseen",
        "crypto.evaluate",
        "protocol.internal.keys.evaluate",
        "topologies",
        "scheduler"
      })
  void allThatTheCloudRunsCountsAsCloudCode(String name) throws IOException {
    assertBroken(CLOUD_CODE_CANNOT_REACH_A_KEY_SIDE, "io.secstream." + name + ".Leak", KEY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cloud", "trusted", "stage"})
  void operatorThatUsesStormIsCaught(String name) throws IOException {
    assertBroken(
        OPERATORS_KNOW_NOTHING_OF_STORM, "io.secstream.runtime.internal." + name + ".Sum", STORM);
  }

  @Test
  void stormReachedThroughTheAdapterIsCaught() throws IOException {
    assertBroken(OPERATORS_KNOW_NOTHING_OF_STORM, OPERATOR, Rules.STORM_ADAPTER + ".Bolt", STORM);
  }

  @Test
  void cycleThroughThreePackagesOfAModuleIsCaught() throws IOException {
    assertBroken(
        PACKAGES_FORM_NO_CYCLE,
        "io.secstream.api.First",
        "io.secstream.api.internal.Second",
        "io.secstream.api.internal.deep.Third",
        "io.secstream.api.Fourth");
  }

  @Test
  void trustedTopologyMayUseKeysAndKeySidesMayUseCloudCode() throws IOException {
    JavaClasses sound = chain(Rules.TRUSTED_TOPOLOGY + ".Factory", KEY, OPERATOR);

    assertThat(allRules()).noneMatch(rule -> rule.evaluate(sound).hasViolation());
  }

  @Test
  void noRulePassesOnAnEmptySet() {
    JavaClasses nothing = new ClassFileImporter().importPath(directory);

    for (ArchRule rule : allRules()) {
      assertThatThrownBy(() -> rule.check(nothing))
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("failed to check any classes");
    }
  }

  private static List<ArchRule> allRules() {
    return List.of(
        CLOUD_CODE_CANNOT_REACH_A_KEY_SIDE,
        OPERATORS_KNOW_NOTHING_OF_STORM,
        PACKAGES_FORM_NO_CYCLE);
  }

  private void assertBroken(ArchRule rule, String... classNames) throws IOException {
    JavaClasses classes = chain(classNames);

    assertThatThrownBy(() -> rule.check(classes))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("was violated", classNames[0], classNames[classNames.length - 1]);
  }

  /** Compiles classes of these names, each with a field of the next one's type. */
  private JavaClasses chain(String... classNames) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "--release", "17"));
    for (int i = 0; i < classNames.length; i++) {
      int dot = classNames[i].lastIndexOf('.');
      String simpleName = classNames[i].substring(dot + 1);
      String next = i + 1 < classNames.length ? classNames[i + 1] : "Object";
      String source =
          "package %s; public class %s { %s next; }"
              .formatted(classNames[i].substring(0, dot), simpleName, next);
      arguments.add(Files.writeString(directory.resolve(simpleName + ".java"), source).toString());
    }
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, arguments.toArray(String[]::new));
    assertThat(status).as("the compiler's exit status").isZero();
    return new ClassFileImporter().importPath(directory);
  }
}
