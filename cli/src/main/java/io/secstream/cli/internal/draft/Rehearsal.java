package io.secstream.cli.internal.draft;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.intake.Rejection;
import io.secstream.cli.internal.intake.Sample;
import io.secstream.cli.internal.intake.UnreadableInputException;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.DeviceContract;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Compiles a draft from its text and reads the sample with it, as {@code run} will. */
final class Rehearsal {
  private long accepted;
  private long rejected;
  private @Nullable Rejection first;

  private Rehearsal() {}

  /** Says how that went. */
  static String outcome(String yaml, Sample sample, Path scratchDirectory) {
    LoadedApp app = load(yaml, scratchDirectory);
    DeviceContract contract = app.plan().contract(Draft.STREAM);
    Rehearsal rehearsal = new Rehearsal();
    try {
      sample.rehearse(
          app.topology().streams().get(0),
          app.topology().timezone(),
          row -> {
            var unused = contract.accept(row);
            rehearsal.accepted++;
          },
          rehearsal::reject);
    } catch (UnreadableInputException e) {
      return "The draft needs a change before it reads the sample. " + e.getMessage();
    }
    return rehearsal.describe();
  }

  private static LoadedApp load(String yaml, Path scratchDirectory) {
    try {
      Path file = Files.writeString(scratchDirectory.resolve("draft.yaml"), yaml);
      return LoadedApp.load(file.toString(), CompileOptions.defaults());
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot keep scratch data in " + scratchDirectory + "; check its free space", e);
    }
  }

  private void reject(Rejection rejection) {
    if (rejected++ == 0) {
      first = rejection;
    }
  }

  private String describe() {
    String read = "The draft reads " + Counted.of(accepted, "row");
    return first == null
        ? read + ", and rejects none"
        : "%s, and rejects %s. The first is on line %d: %s"
            .formatted(read, Counted.of(rejected, "row"), first.line(), first.reason());
  }
}
