<?php
// Prints a line for each published post but the sample: its title, blocks, categories and tags.
require 'site/wp-load.php';

function describe_block($block) {
	$kind = str_replace('core/', '', $block['blockName']);
	if ($kind == 'image') {
		$file = get_attached_file($block['attrs']['id'] ?? 0);
		return 'image: ' . ($file && is_file($file) ? basename($file) : 'none');
	}
	if ($block['innerBlocks']) {
		return "$kind: " . implode(', ', array_map('block_text', $block['innerBlocks']));
	}
	return "$kind: " . block_text($block);
}

function block_text($block) {
	return trim(strip_tags($block['innerHTML']));
}

foreach (get_posts(['numberposts' => -1, 'exclude' => [1], 'orderby' => 'ID', 'order' => 'ASC']) as $post) {
	$blocks = array_filter(parse_blocks($post->post_content), fn($block) => $block['blockName']);
	echo implode(' | ', [
		$post->post_title,
		...array_map('describe_block', $blocks),
		'categories: ' . implode(', ', wp_get_post_categories($post->ID, ['fields' => 'names'])),
		'tags: ' . implode(', ', wp_get_post_tags($post->ID, ['fields' => 'names'])),
	]), "\n";
}
