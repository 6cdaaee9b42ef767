package io.secstream.cli.internal.command.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.device.internal.KeyUpdates;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.wire.Role;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "join",
    description = "Spends the token on standard input, and keeps the certificate in a folder.")
final class JoinCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(paramLabel = "DIR", description = "The folder, which is made if it is missing.")
  private Path folder;

  @Override
  public Integer call() throws IOException {
    IdentityFolder identity = new IdentityFolder(folder);
    if (identity.exists()) {
      throw new UsageException(
          folder + " holds a certificate already; remove it, or name another folder");
    }
    Folders.requireWritable(folder, "DIR");
    String token = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    Role role = KeyClient.enrol(Objects.requireNonNullElse(token, ""), identity);
    if (role == Role.DEVICE) {
      KeyUpdates.enrol("", identity);
    }
    StandardOutput.deliver(
        "The " + role.name().toLowerCase(Locale.ROOT) + " certificate is in " + folder + ".",
        command.commandLine().getOut());
    return ExitStatus.DONE;
  }
}
