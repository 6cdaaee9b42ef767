package io.secstream.cli.internal.command.share;

import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.keys.secret.RecipientKey;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "key",
    description = "Makes a recipient's secret key file, and the public card that goes to an owner.")
final class NewKeyCommand implements Runnable {
  @Spec private CommandSpec command;

  @Parameters(paramLabel = "NAME", description = "What owners and other members will call you.")
  private String name;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "A new file for the key. The card is FILE.pub.")
  private Path out;

  @Override
  public void run() {
    if (!Card.isName(name)) {
      throw new UsageException(
          "'"
              + name
              + "' cannot name a recipient; begin with a letter or digit, and use at most 64 of those and . _ @ -");
    }
    RecipientKey key = RecipientKey.random(name);
    RecipientFiles.write(key, out);
    StandardOutput.deliver(
        TerminalText.printable(
                "Keep %s secret, and hand out the card %s."
                    .formatted(out, RecipientFiles.cardOf(out)))
            + "\nIts fingerprint is "
            + key.card().fingerprint()
            + ".",
        command.commandLine().getOut());
  }
}
