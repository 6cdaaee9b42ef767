package io.secstream.history.internal.form;

import io.secstream.crypto.internal.share.Capsule;
import io.secstream.crypto.internal.share.SumRange;
import io.secstream.protocol.internal.wire.ResultField;
import io.secstream.protocol.internal.wire.ResultLayout;
import java.util.List;

/**
 * Where the ciphertexts of a kept result lie in its entry, and what its summed numbers look like.
 */
public final class ResultColumns {
  public static final int CAPSULE = 0;
  public static final int SEALED = 1;
  public static final int FIRST_SUM = 2;

  /** The low bits of a sum count the values that are not NULL. */
  public static final int COUNT_BITS = 16;

  public static final int VALUE_BITS = 63;

  /** As many as leave a sum in six residues. */
  public static final long MAX_TERMS = 1 << 15;

  public static final SumRange RANGE = new SumRange(VALUE_BITS + COUNT_BITS, MAX_TERMS);

  private ResultColumns() {}

  /** In the order of their columns. */
  public static List<ResultField> summedFields(ResultLayout layout) {
    return layout.getFieldsList().stream().filter(ResultField::getSummed).toList();
  }

  public static SumRange rangeOf(int column) {
    return column == CAPSULE ? Capsule.RANGE : RANGE;
  }
}
