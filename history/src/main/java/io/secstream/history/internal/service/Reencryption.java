package io.secstream.history.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.Capsule;
import io.secstream.crypto.internal.share.ShareToken;
import io.secstream.crypto.internal.share.SumRange;
import io.secstream.history.internal.form.ResultColumns;
import io.secstream.protocol.internal.wire.Found;
import io.secstream.protocol.internal.wire.HistoryEntry;
import io.secstream.protocol.internal.wire.SummedGroup;

/** Puts the answers about one part of results under a recipient's key. */
record Reencryption(ShareToken token) {
  Found of(Found found) {
    if (found.hasEntry()) {
      return found.toBuilder().setEntry(of(found.getEntry())).build();
    }
    Found.Builder shared = found.toBuilder();
    for (SummedGroup.Builder group : shared.getGroupsBuilder().getGroupsBuilderList()) {
      for (int i = 0; i < group.getSumsCount(); i++) {
        group.setSums(i, share(group.getSums(i), ResultColumns.RANGE));
      }
    }
    return shared.build();
  }

  HistoryEntry of(HistoryEntry entry) {
    HistoryEntry.Builder shared = entry.toBuilder();
    if (entry.getReading().getColumnsCount() > ResultColumns.CAPSULE) {
      shared
          .getReadingBuilder()
          .setColumns(
              ResultColumns.CAPSULE,
              share(entry.getReading().getColumns(ResultColumns.CAPSULE), Capsule.RANGE));
    }
    return shared.build();
  }

  /** A damaged one is left empty, so that only its own result fails. */
  private ByteString share(ByteString stored, SumRange range) {
    try {
      return ByteString.copyFrom(
          token.share(AfghCiphertext.parse(token.owner(), range, stored.toByteArray())).toBytes());
    } catch (InvalidCiphertextException e) {
      return ByteString.EMPTY;
    }
  }
}
