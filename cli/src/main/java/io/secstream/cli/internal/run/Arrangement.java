package io.secstream.cli.internal.run;

import io.secstream.cli.internal.sizing.Sizing;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.runtime.internal.kafka.AppNotes;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.util.Map;

/**
 * Where an app runs. Unlike its plan, this can change while it is stopped.
 *
 * @param trustedApart whether {@code secstream trusted} runs the trusted tier, in place of Storm
 * @param workers the cloud topology's
 */
public record Arrangement(boolean trustedApart, int workers) {

  private static final String TRUSTED_APART = "trusted-apart";
  private static final String WORKERS = "workers";

  /** As it was last submitted. */
  public static Arrangement of(KafkaAccess kafka, String app) {
    Map<String, String> notes = new AppNotes(kafka, app).read();
    return new Arrangement(
        Boolean.parseBoolean(notes.get(TRUSTED_APART)),
        Integer.parseInt(notes.getOrDefault(WORKERS, "1")));
  }

  /** That of an app for which none was asked. */
  public static Arrangement defaultFor(CompileOptions options) {
    return new Arrangement(false, Sizing.workersFor(options.partitions()));
  }

  public void store(KafkaAccess kafka, String app) {
    new AppNotes(kafka, app)
        .write(
            Map.of(
                TRUSTED_APART, Boolean.toString(trustedApart), WORKERS, Integer.toString(workers)));
  }
}
