package io.secstream.testkit.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Tier;

/** The ways in which a vertex can run, in all of which it must mean the same. */
enum Mode {
  PAILLIER(Scheme.PAILLIER),
  SAHE(Scheme.SAHE),
  EC_ELGAMAL(Scheme.EC_ELGAMAL),
  PLAINTEXT(Scheme.PAILLIER),
  TRUSTED(Scheme.PAILLIER);

  private final Scheme additive;

  Mode(Scheme additive) {
    this.additive = additive;
  }

  /** By device a vertex runs in the cloud; over all readings, in the trusted tier. */
  Grouping grouping() {
    return this == TRUSTED ? Grouping.global(Apps.STREAM) : Grouping.fields(Apps.STREAM, "meter");
  }

  /** A driver with two key sets, after checking that the vertex runs where this mode says. */
  PlanDriver drive(SecTopology app, long seed) {
    CompileOptions options =
        CompileOptions.defaults().withAdditive(additive).withPlaintext(this == PLAINTEXT);
    PlanDriver driver = new PlanDriver(app, options, 2, seed);
    assertThat(
            driver.plan().stagesIn(this == TRUSTED ? Tier.TRUSTED : Tier.CLOUD).get(0).operators())
        .singleElement()
        .isInstanceOf(Operator.RunVertex.class);
    return driver;
  }
}
