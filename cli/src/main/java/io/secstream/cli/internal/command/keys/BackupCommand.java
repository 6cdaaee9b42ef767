package io.secstream.cli.internal.command.keys;

import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.BackupRequest;
import io.secstream.protocol.internal.wire.Blob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Writes a copy of the running store, under its master key.")
final class BackupCommand implements Runnable {
  @Mixin private OperatorAccess operator;

  @Parameters(paramLabel = "FILE", description = "A new file. The store remembers its name.")
  private Path file;

  @Override
  public void run() {
    Path target = file.toAbsolutePath().normalize();
    if (Files.exists(target)) {
      throw new UsageException(file + " exists; name a new file");
    }
    Folders.create(requireNonNull(target.getParent()), "FILE");
    BackupRequest.Builder request = BackupRequest.newBuilder().setName(target.toString());
    Blob backup = operator.call(Route.BACKUP, request.build());
    try {
      PrivateFiles.write(target, backup.getData().toByteArray());
    } catch (IOException e) {
      throw new RunFailedException(
          "cannot write " + file + ": " + Folders.reason(e) + "; there is no backup", e);
    }
    operator.call(Route.BACKUP, request.setWritten(true).build());
    operator.print("The backup is in " + target + ". It opens only with the present master key.");
  }
}
