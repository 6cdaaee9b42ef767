package io.secstream.protocol.internal.history;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.secstream.protocol.internal.wire.DropRequest;
import io.secstream.protocol.internal.wire.Entries;
import io.secstream.protocol.internal.wire.EntriesRequest;
import io.secstream.protocol.internal.wire.EntryCount;
import io.secstream.protocol.internal.wire.Found;
import io.secstream.protocol.internal.wire.GroupGraph;
import io.secstream.protocol.internal.wire.GroupPosting;
import io.secstream.protocol.internal.wire.GroupPostings;
import io.secstream.protocol.internal.wire.GroupRequest;
import io.secstream.protocol.internal.wire.HistoryPolicy;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.InventoryRequest;
import io.secstream.protocol.internal.wire.KeepRequest;
import io.secstream.protocol.internal.wire.Nothing;
import io.secstream.protocol.internal.wire.OrderReply;
import io.secstream.protocol.internal.wire.OrderRequest;
import io.secstream.protocol.internal.wire.PlaceRequest;
import io.secstream.protocol.internal.wire.RekeyRequest;
import io.secstream.protocol.internal.wire.ReleaseRequest;
import io.secstream.protocol.internal.wire.SelectRequest;

/**
 * One call of the history service; see history_service.proto.
 *
 * @param least the lowest standing that may make it
 */
public record HistoryRoute<Q extends MessageLite, A extends MessageLite>(
    String name, Standing least, Parser<Q> request, Parser<A> answer) {
  /** What a pass makes its bearer. Each may do all that those before it may. */
  public enum Standing {
    RECIPIENT,
    OWNER,
    KEY_MANAGER
  }

  public static final HistoryRoute<InventoryRequest, Inventory> INVENTORY =
      new HistoryRoute<>(
          "inventory", Standing.RECIPIENT, InventoryRequest.parser(), Inventory.parser());

  /** Its answer is a run of these. */
  public static final HistoryRoute<SelectRequest, Found> SELECT =
      new HistoryRoute<>("select", Standing.RECIPIENT, SelectRequest.parser(), Found.parser());

  public static final HistoryRoute<EntriesRequest, Entries> ENTRIES =
      new HistoryRoute<>("entries", Standing.RECIPIENT, EntriesRequest.parser(), Entries.parser());
  public static final HistoryRoute<OrderRequest, OrderReply> ORDER =
      new HistoryRoute<>("order", Standing.OWNER, OrderRequest.parser(), OrderReply.parser());
  public static final HistoryRoute<PlaceRequest, OrderReply> PLACE =
      new HistoryRoute<>("place", Standing.OWNER, PlaceRequest.parser(), OrderReply.parser());
  public static final HistoryRoute<RekeyRequest, EntryCount> REKEY =
      new HistoryRoute<>("rekey", Standing.OWNER, RekeyRequest.parser(), EntryCount.parser());
  public static final HistoryRoute<KeepRequest, EntryCount> KEEP =
      new HistoryRoute<>("keep", Standing.OWNER, KeepRequest.parser(), EntryCount.parser());
  public static final HistoryRoute<DropRequest, EntryCount> DROP =
      new HistoryRoute<>("drop", Standing.OWNER, DropRequest.parser(), EntryCount.parser());
  public static final HistoryRoute<ReleaseRequest, Inventory> RELEASE =
      new HistoryRoute<>(
          "release", Standing.KEY_MANAGER, ReleaseRequest.parser(), Inventory.parser());
  public static final HistoryRoute<HistoryPolicy, Nothing> POLICY =
      new HistoryRoute<>("policy", Standing.KEY_MANAGER, HistoryPolicy.parser(), Nothing.parser());

  public static final HistoryRoute<GroupRequest, GroupGraph> GROUP =
      new HistoryRoute<>("group", Standing.RECIPIENT, GroupRequest.parser(), GroupGraph.parser());
  public static final HistoryRoute<GroupPosting, Nothing> POST =
      new HistoryRoute<>("post", Standing.RECIPIENT, GroupPosting.parser(), Nothing.parser());
  public static final HistoryRoute<Nothing, GroupPostings> POSTINGS =
      new HistoryRoute<>(
          "postings", Standing.KEY_MANAGER, Nothing.parser(), GroupPostings.parser());

  public String path() {
    return "/v1/" + name;
  }
}
