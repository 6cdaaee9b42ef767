package io.secstream.api.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReflectionTest {
  static final class Hidden {
    private Hidden() {}
  }

  abstract static class Abstract {}

  record NeedsArgument(int size) {}

  static final class Throws {
    Throws() {
      throw new IllegalStateException("no tariff file");
    }
  }

  @Test
  void constructorNeedNotBePublic() {
    assertThat(Reflection.instantiate(Hidden.class)).isInstanceOf(Hidden.class);
  }

  @ParameterizedTest
  @ValueSource(classes = {Abstract.class, NeedsArgument.class, Runnable.class})
  void classThatCannotBeMadeIsNamedWithTheRule(Class<?> type) {
    assertThatThrownBy(() -> Reflection.instantiate(type))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith(type.getName() + " must be a top-level or static class");
  }

  @Test
  void whatAConstructorThrowsIsQuoted() {
    assertThatThrownBy(() -> Reflection.instantiate(Throws.class))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageEndingWith("threw java.lang.IllegalStateException: no tariff file");
  }
}
