package io.secstream.cli.internal.command;

import io.secstream.cli.internal.draft.DraftedApp;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.appfile.AppFileSchema;
import io.secstream.compiler.internal.text.TerminalText;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code secstream init}. */
@Command(name = "init", description = "Drafts an app file from a sample of your readings.")
public final class InitCommand implements Runnable {
  @Spec private CommandSpec command;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "A CSV or JSON Lines file, plain or gzipped, or a pipe such as /dev/stdin.")
  private @Nullable Path sample;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Writes this new file in place of standard output.")
  private @Nullable Path out;

  @Option(
      names = "--schema",
      description = "In place of a draft, gives the JSON Schema of app files, for your editor.")
  private boolean schema;

  @Override
  public void run() {
    if (schema == (sample != null)) {
      throw new ParameterException(command.commandLine(), "give either a sample FILE or --schema");
    }
    if (out != null && Files.exists(out, LinkOption.NOFOLLOW_LINKS)) {
      throw new UsageException(out + " exists already; remove it, or give --out another name");
    }
    if (sample == null) {
      deliver(AppFileSchema.json());
      return;
    }
    DraftedApp draft = DraftedApp.from(sample);
    deliver(draft.yaml());
    PrintWriter err = command.commandLine().getErr();
    draft.notes().stream().map(TerminalText::printable).forEach(err::println);
    err.println(
        out == null ? "With the draft saved as app.yaml, run:" : "Read the draft, then run:");
    err.println(
        TerminalText.printable(
            "  secstream run %s --input %s=%s"
                .formatted(
                    out == null ? "app.yaml" : inShell(out),
                    DraftedApp.STREAM,
                    DraftedApp.isPipe(sample) ? "FILE" : inShell(sample))));
  }

  private void deliver(String text) {
    if (out == null) {
      StandardOutput.deliver(text, command.commandLine().getOut());
      return;
    }
    try {
      Files.writeString(out, text, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new UsageException(
          "cannot write %s: %s; give --out another file".formatted(out, Folders.reason(e)));
    }
  }

  private static String inShell(Path file) {
    String path = file.toString();
    return path.matches("[\\p{L}\\p{N}_./+-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
  }
}
