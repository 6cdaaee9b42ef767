package io.secstream.cli.internal.command.share;

import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.history.internal.share.Recipient;
import io.secstream.protocol.internal.history.HistoryAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The arguments of a recipient's command, which reads no configuration. */
final class RecipientAccess {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "APP",
      description = "The app's name, as its owner gave it.")
  private String app;

  @Option(names = "--key", required = true, paramLabel = "FILE", description = "Your key file.")
  private Path key;

  @Option(
      names = "--url",
      required = true,
      paramLabel = "URL",
      description = "The history service's address.")
  private String url;

  @Option(
      names = "--authority",
      paramLabel = "PEM",
      description = "The certificates to trust for it; by default, the JVM's.")
  private @Nullable Path authority;

  Recipient recipient() {
    if (!app.matches("[\\w-]{1,64}")) {
      throw new UsageException("'" + app + "' is no app's name; ask its owner for it");
    }
    return new Recipient(
        RecipientFiles.readKey(key),
        app,
        new HistoryAddress(address(), authority),
        Clock.systemUTC());
  }

  void print(String line) {
    StandardOutput.deliver(line, command.commandLine().getOut());
  }

  void tell(String message) {
    command.commandLine().getErr().println(TerminalText.printable(message));
  }

  private URI address() {
    try {
      return new URI(url).parseServerAuthority();
    } catch (URISyntaxException e) {
      throw new UsageException("--url takes an address such as https://HOST:PORT");
    }
  }
}
