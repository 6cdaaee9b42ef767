package io.secstream.cli.internal.command.history;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.history.internal.keys.Owner;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.wire.DropRequest;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "drop",
    description = "Deletes one device's readings, or all of a stream or query, for good.")
final class DropCommand implements Callable<Integer> {
  @Mixin private OwnerAccess access;

  @Parameters(index = "1", paramLabel = "NAME", description = "The kept stream, query or vertex.")
  private String shelf;

  @Option(
      names = "--device",
      paramLabel = "NAME",
      description = "The readings with this value in the stream's device field.")
  private @Nullable String device;

  @Option(names = "--all", description = "Every entry.")
  private boolean all;

  @Override
  public Integer call() throws InterruptedException {
    if (all == (device != null)) {
      throw new UsageException("give either --device NAME or --all");
    }
    Owner owner = all ? access.any() : access.trusted();
    Holdings before = Holdings.of(owner, false).requireAny();
    if (!before.shelves().contains(shelf)) {
      throw new MissingShelf(before).notKept(shelf, access.plan(owner));
    }
    DeviceName name = device == null ? null : DeviceName.in(shelf, device, before.known());
    // What is still on its way would be stored after the deletion.
    access.awaitApp(owner);
    Holdings holdings = Holdings.of(owner, true);
    DropRequest.Builder request = DropRequest.newBuilder().setShelf(shelf);
    long deleted = 0;
    if (name == null) {
      deleted = drop(owner, request.setAll(true));
    } else {
      for (ByteString pseudonym : name.pseudonyms(owner, holdings)) {
        deleted += drop(owner, request.setDevice(pseudonym));
      }
    }
    access.print("Deleted " + HistoryStatus.entries(deleted) + " of " + shelf + ".");
    if (deleted == 0 && device != null) {
      access.warn("history has no reading of the device '" + device + "'; check its spelling");
    }
    return ExitStatus.DONE;
  }

  private static long drop(Owner owner, DropRequest.Builder request) {
    return owner.service().call(HistoryRoute.DROP, request.build()).getEntries();
  }
}
