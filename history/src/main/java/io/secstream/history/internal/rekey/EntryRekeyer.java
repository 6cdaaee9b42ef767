package io.secstream.history.internal.rekey;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.HistoryEntry;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The trusted tier's share in moving one part's entries to another key. */
interface EntryRekeyer {
  /** By column, for those that the cloud moves by itself. */
  Map<Integer, ByteString> tokens();

  /** The next form of each entry that can be opened. The others go to {@code damaged}. */
  List<HistoryEntry> rekey(List<HistoryEntry> entries, Consumer<HistoryEntry> damaged);
}
