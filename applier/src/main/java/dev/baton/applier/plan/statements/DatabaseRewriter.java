package dev.baton.applier.plan.statements;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.Filter;
import dev.baton.filters.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Applies {@code replicate-rewrite-db} to the qualified names in a statement, stored bodies included.
 *
 * <p>{@code a.b} is either database.table or table.column. It can be the second only if the statement also has a table
 * or an alias called {@code a}; only then does its place have to decide.
 */
final class DatabaseRewriter {
    private DatabaseRewriter() {}

    /** @param known names that the parser found to be objects */
    static void rewrite(EditedText text, List<Name> known, Filter rules) {
        Set<Integer> knownStarts = new HashSet<>();
        known.stream().filter(name -> name.database() != null).forEach(name -> knownStarts.add(name.start()));
        Set<String> possibleTables = new HashSet<>(Set.of("new", "old"));
        List<NameScanner.Mention> qualified = new ArrayList<>();
        NameScanner.scan(text, mention -> {
            if (isRewritten(text.nameOf(mention.last()), rules)) {
                possibleTables.add(Names.lower(text.nameOf(mention.last())));
            }
            String database = mention.name().database();
            if (database != null
                    && isRewritten(database, rules)
                    && !isNumber(mention.parts().get(0), database)) {
                qualified.add(mention);
            }
        });
        for (NameScanner.Mention mention : qualified) {
            Token first = mention.parts().get(0);
            if (mention.parts().size() > 2
                    || mention.called()
                    || (mention.inTablePlace() && !mention.last().is("*"))
                    || knownStarts.contains(first.start())
                    || !possibleTables.contains(text.lowerCaseNameOf(first))) {
                text.replace(first, Sql.name(rules.rewrite(text.nameOf(first))));
            }
        }
    }

    private static boolean isRewritten(String name, Filter rules) {
        return !rules.rewrite(name).equals(rules.fold(name));
    }

    private static boolean isNumber(Token token, String spelling) {
        return token.type() == Token.Type.WORD && spelling.chars().allMatch(Character::isDigit);
    }
}
