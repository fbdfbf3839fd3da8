package dev.baton.applier.plan.statements;

import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.Name;
import java.util.List;

/** Cuts from CREATE and ALTER TABLE the clauses that the source read and ignored, but that the target would act on. */
final class IgnoredClauses {
    private static final int FIRST_WITH_CHECK = 80016;
    private static final int FIRST_WITH_INLINE_REFERENCES = 90000;

    private IgnoredClauses() {}

    /** @param table the name that the statement creates or alters */
    static void cut(EditedText text, Name table, int originalVersion) {
        if (originalVersion >= FIRST_WITH_INLINE_REFERENCES) {
            return;
        }
        boolean checks = originalVersion < FIRST_WITH_CHECK;
        List<Element> elements = Element.of(text, table);
        for (Element element : elements) {
            if (element.definesColumn()) {
                text.cutAttribute(element, "REFERENCES");
                if (checks) {
                    text.cutAttribute(element, "CHECK");
                }
            }
        }
        text.cutElements(
                table,
                elements.stream()
                        .filter(element -> checks && element.addedConstraint().equals("CHECK"))
                        .toList());
    }
}
