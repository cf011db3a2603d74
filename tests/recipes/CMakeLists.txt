# Plays the code of docs/recipes.md, which tests/docs takes from the page.
carom_add_doctest(carom_recipe_tests recipes_test.cpp)
target_link_libraries(carom_recipe_tests PRIVATE carom_docs_code carom_unoptimised)
