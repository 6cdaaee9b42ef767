package io.secstream.crypto;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.testing.AwkwardNumbers;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class SlotLayoutTest {
  private final SlotLayout twoBytes = SlotLayout.of(8, 8);

  @Example
  void aNegativeSlotLeavesItsNeighbourAlone() {
    BigInteger[] values = {ONE.negate(), BigInteger.valueOf(5)};
    assertThat(twoBytes.pack(values)).isEqualTo(1279);
    assertThat(twoBytes.unpack(BigInteger.valueOf(1279))).containsExactly(values);
  }

  @Property(tries = 300, seed = "1")
  void everyValueOfEverySlotComesBack(
      @ForAll @Size(max = 12) List<@IntRange(min = 1, max = 130) Integer> widths,
      @ForAll long seed) {
    Random random = new Random(seed);
    BigInteger[] values =
        widths.stream()
            .map(bits -> ONE.shiftLeft(bits - 1))
            .map(half -> AwkwardNumbers.below(half.shiftLeft(1), random).subtract(half))
            .toArray(BigInteger[]::new);
    SlotLayout layout = SlotLayout.of(widths.stream().mapToInt(bits -> bits).toArray());
    BigInteger packed = layout.pack(values);
    assertThat(packed.bitLength()).isLessThanOrEqualTo(layout.totalBits());
    assertThat(layout.unpack(packed)).containsExactly(values);
  }

  @Example
  void aValueJustOutsideItsSlotIsRefused() {
    for (int value : List.of(128, -129)) {
      assertThatThrownBy(() -> twoBytes.pack(ZERO, BigInteger.valueOf(value)))
          .isInstanceOf(PlaintextRangeException.class)
          .hasMessageContaining("slot 1");
    }
  }

  @Example
  void anythingAboveTheSlotsIsRefused() {
    for (int packed : List.of(127 * 257 + 1, -128 * 257 - 1, 1 << 30)) {
      assertThatThrownBy(() -> twoBytes.unpack(BigInteger.valueOf(packed)))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @Example
  void capacityLeavesRoomForTheSignAndTheSpareBits() {
    assertThat(SlotLayout.capacityBits(2048)).isEqualTo(1918);
  }

  @Example
  void emptySlotsAndMissingValuesAreRefused() {
    assertThatThrownBy(() -> SlotLayout.of(8, 0)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> twoBytes.pack(ONE)).isInstanceOf(IllegalArgumentException.class);
  }
}
