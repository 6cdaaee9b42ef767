package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The folder on a trusted host that holds an app's whole plan and its keys. Storm is told only its
 * path, so neither passes through Nimbus.
 */
public record TrustedFiles(Path directory) {
  public void write(Plan plan, TrustedBundle keys) {
    try {
      Files.createDirectories(directory);
      Files.writeString(planFile(), PlanJson.write(plan));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + planFile() + ": " + e, e);
    }
    keys.writeTo(keysFile());
  }

  public Plan readPlan() {
    try {
      return PlanJson.read(Files.readString(planFile()));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + planFile() + ": " + e, e);
    }
  }

  public TrustedBundle readKeys() {
    return TrustedBundle.readFrom(keysFile());
  }

  private Path planFile() {
    return directory.resolve("plan.json");
  }

  private Path keysFile() {
    return directory.resolve("keys.bundle");
  }
}
