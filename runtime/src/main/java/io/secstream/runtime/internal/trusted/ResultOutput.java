package io.secstream.runtime.internal.trusted;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Life;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.ResultBatch;
import io.secstream.protocol.internal.wire.ResultRow;
import io.secstream.runtime.internal.stage.Outbox;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds one partition's results until its next commit seals them into the results topic. */
final class ResultOutput {
  static final String PURPOSE = "results";

  private final Sealer sealer;
  private final Topic topic;
  private final int partition;
  private final int upgrades;
  private final List<ResultRow> rows = new ArrayList<>();
  private @Nullable String failure;

  ResultOutput(Sealer sealer, TrustedStage stage, int partition) {
    this.sealer = sealer;
    this.topic = stage.stage().output();
    this.partition = stage.numberOf(partition);
    this.upgrades = stage.plan().lineage().upgrades();
  }

  void add(Result result, Life life) {
    ResultRow.Builder row =
        ResultRow.newBuilder()
            .setNode(life.result())
            .setUpgrades(life.born() - Lineage.FIRST_VERSION)
            .setWindowStartMillis(result.windowStartMillis())
            .addAllKey(Literals.toWire(result.key()))
            .setRevision(result.revision())
            .addAllValues(Literals.toWire(result.values()));
    Optional.ofNullable(result.failure()).ifPresent(row::setFailure);
    rows.add(row.build());
  }

  void fail(String reason) {
    failure = failure == null ? reason : failure;
  }

  boolean isEmpty() {
    return rows.isEmpty() && failure == null;
  }

  /** Progress and failure go with the last piece, so that a reader has the rows before either. */
  void drain(@Nullable Progress progress, Outbox outbox) {
    for (Iterator<List<ResultRow>> pieces = Sealer.pieces(rows).iterator(); pieces.hasNext(); ) {
      ResultBatch.Builder batch =
          ResultBatch.newBuilder()
              .setVersion(Format.RESULT_BATCH.version())
              .setPartition(partition)
              .setUpgrades(upgrades)
              .addAllRows(pieces.next());
      if (!pieces.hasNext()) {
        Optional.ofNullable(progress).ifPresent(batch::setProgress);
        Optional.ofNullable(failure).ifPresent(batch::setFailure);
      }
      outbox.send(topic, 0, sealer.seal(batch.build().toByteArray(), PURPOSE.getBytes(UTF_8)));
    }
    rows.clear();
    failure = null;
  }
}
