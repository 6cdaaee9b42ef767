package io.secstream.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchRule;
import java.util.List;

/**
 * The rules that keep the system's shape. They name whole modules and then the exceptions, so a new
 * package is bound by them until someone decides otherwise.
 */
final class Rules {
  /** Code that holds or uses a secret key. */
  static final List<String> KEY_SIDES =
      List.of(
          "io.secstream.crypto.key",
          "io.secstream.crypto.internal.key",
          "io.secstream.protocol.internal.keys.secret",
          "io.secstream.protocol.internal.keys.client",
          "io.secstream.keymanager",
          "io.secstream.device",
          "io.secstream.runtime.internal.trusted",
          "io.secstream.history.internal.keys",
          "io.secstream.history.internal.query",
          "io.secstream.history.internal.rekey",
          "io.secstream.history.internal.results",
          "io.secstream.history.internal.share");

  /** The modules whose code a worker runs. */
  static final List<String> WORKER_CODE =
      List.of(
          "io.secstream.crypto",
          "io.secstream.schema",
          "io.secstream.protocol",
          "io.secstream.api",
          "io.secstream.runtime",
          "io.secstream.topologies");

  static final String GATEWAY = "io.secstream.gateway";
  static final String HISTORY = "io.secstream.history";
  static final String SCHEDULER = "io.secstream.scheduler";
  static final String STORM_ADAPTER = "io.secstream.runtime.internal.storm";
  static final String TRUSTED_TOPOLOGY = STORM_ADAPTER + ".trusted";

  static final ArchRule CLOUD_CODE_CANNOT_REACH_A_KEY_SIDE =
      noClasses()
          .that(under(WORKER_CODE).or(under(List.of(SCHEDULER, HISTORY))))
          .and(DescribedPredicate.not(under(KEY_SIDES).or(under(List.of(TRUSTED_TOPOLOGY)))))
          .should()
          .transitivelyDependOnClassesThat(under(KEY_SIDES))
          .as("cloud code cannot reach a key side")
          .allowEmptyShould(false);

  static final ArchRule GATEWAY_CANNOT_REACH_A_KEY_SIDE =
      noClasses()
          .that(under(List.of(GATEWAY)))
          .should()
          .transitivelyDependOnClassesThat(under(KEY_SIDES))
          .as("the gateway cannot reach a key side")
          .allowEmptyShould(false);

  static final ArchRule OPERATORS_KNOW_NOTHING_OF_STORM =
      noClasses()
          .that(under(WORKER_CODE))
          .and(DescribedPredicate.not(under(List.of(STORM_ADAPTER))))
          .should()
          .transitivelyDependOnClassesThat(resideInAPackage("org.apache.storm.."))
          .as("operators know nothing of Storm")
          .allowEmptyShould(false);

  static final ArchRule PACKAGES_FORM_NO_CYCLE =
      slices().matching("io.secstream.(**)").should().beFreeOfCycles().allowEmptyShould(false);

  private Rules() {}

  static DescribedPredicate<JavaClass> under(List<String> packages) {
    return resideInAnyPackage(packages.stream().map(name -> name + "..").toArray(String[]::new));
  }
}
