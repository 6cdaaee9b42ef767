package io.secstream.protocol.internal.history;

import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.KeptField;
import io.secstream.protocol.internal.wire.ReadingLayout;

/** A kept stream as the trusted tier describes it, and as the cloud does. */
public final class KeptContracts {
  private KeptContracts() {}

  /** It has formulas if the contract does. */
  public static KeptContract of(DeviceContract contract, HistoryPlan.KeptStream kept) {
    KeptContract.Builder wire = KeptContract.newBuilder().setContract(Contracts.toWire(contract));
    for (HistoryPlan.Stored field : kept.fields()) {
      wire.addFieldsBuilder()
          .setName(field.field())
          .setColumn(field.column())
          .setIndex(KeptField.Index.valueOf(field.index().name()))
          .setDelimiter(field.delimiter());
    }
    return wire.build();
  }

  public static ReadingLayout layoutOf(KeptContract kept) {
    return ReadingLayout.newBuilder()
        .setContract(kept.getContract().toBuilder().clearFormulas())
        .addAllIndexed(
            kept.getFieldsList().stream()
                .filter(field -> field.getIndex() != KeptField.Index.NONE)
                .map(KeptField::getColumn)
                .sorted()
                .toList())
        .build();
  }
}
