package io.secstream.cli.internal.command.keys;

import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.keymanager.internal.service.StoreFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Puts a backup in the place of a lost or damaged store.")
final class RestoreCommand implements Runnable {
  @Mixin private StoreAccess access;

  @Parameters(paramLabel = "FILE", description = "The backup.")
  private Path file;

  @Option(
      names = "--without-ledger",
      description =
          "For a Kafka that has lost the ledger. Revocations since the backup must then be repeated.")
  private boolean withoutLedger;

  @Override
  public void run() {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new UsageException("there is no readable file " + file + "; check the path");
    }
    StoreFolder store = access.store();
    Optional<Path> damaged = store.restore(file, access.masterKey().existing(), withoutLedger);
    damaged.ifPresent(aside -> access.print("The damaged store is now " + aside + "."));
    access.print(
        "Restored the key store in " + store.path() + ".",
        withoutLedger
            ? "Start 'secstream keys serve', and then repeat each revocation and destruction since the backup."
            : "Start 'secstream keys serve'. It first reads later revocations and epochs from its ledger in Kafka.");
  }
}
