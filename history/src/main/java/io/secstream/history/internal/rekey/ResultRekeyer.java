package io.secstream.history.internal.rekey;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.history.internal.form.ResultColumns;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.keys.ResultCipher;
import io.secstream.history.internal.keys.ResultKey;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.HistoryEntry;
import io.secstream.protocol.internal.wire.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Moves results by a token alone, or else opens each and encrypts it anew. */
record ResultRekeyer(
    Part from, ResultKey fromKey, ResultCipher to, long toKey, Map<Integer, ByteString> tokens)
    implements EntryRekeyer {
  static ResultRekeyer of(Owner owner, Part from, Part to, boolean inPlace) {
    ResultKey old = owner.ofResults(from);
    Map<Integer, ByteString> tokens = new HashMap<>();
    if (inPlace) {
      ByteString token = ByteString.copyFrom(old.key().moveTo(owner.ofResults(to).key()).toBytes());
      tokens.put(ResultColumns.CAPSULE, token);
      for (int i = 0; i < ResultColumns.summedFields(from.getResults()).size(); i++) {
        tokens.put(ResultColumns.FIRST_SUM + i, token);
      }
    }
    return new ResultRekeyer(from, old, new ResultCipher(to), to.getKey(), tokens);
  }

  @Override
  public List<HistoryEntry> rekey(List<HistoryEntry> entries, Consumer<HistoryEntry> damaged) {
    List<Optional<EncryptedReading>> next =
        entries.parallelStream().map(entry -> nextOf(entry.getReading())).toList();
    List<HistoryEntry> moved = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      HistoryEntry entry = entries.get(i);
      next.get(i)
          .ifPresentOrElse(
              reading -> moved.add(entry.toBuilder().setReading(reading).build()),
              () -> damaged.accept(entry));
    }
    return moved;
  }

  private Optional<EncryptedReading> nextOf(EncryptedReading entry) {
    try {
      return Optional.of(
          tokens.isEmpty()
              ? to.encrypt(fromKey.open(from, entry))
              : entry.toBuilder().setKeySet(toKey).build());
    } catch (InvalidCiphertextException e) {
      return Optional.empty();
    }
  }
}
